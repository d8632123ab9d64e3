<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: MIT -->
<gresources>
  <gresource prefix="/queries">
    <file>postgres/postgres-scratch.sql</file>
  </gresource>
</gresources>
