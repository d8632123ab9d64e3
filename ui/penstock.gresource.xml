<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: MIT -->
<gresources>
  <gresource prefix="/dev/penstock/Penstock">
    <file alias="style.css">ui/style.css</file>
    <file>ui/column-header.ui</file>
    <file>ui/deploy-dialog.ui</file>
    <file>ui/editor.ui</file>
    <file>ui/expression-bar.ui</file>
    <file>ui/field-list.ui</file>
    <file>ui/field-row.ui</file>
    <file>ui/find-bar.ui</file>
    <file>ui/flow-stage.ui</file>
    <file>ui/flow-view.ui</file>
    <file>ui/inspector.ui</file>
    <file>ui/name-row.ui</file>
    <file>ui/new-dialog.ui</file>
    <file>ui/note-row.ui</file>
    <file>ui/preferences.ui</file>
    <file>ui/problem-row.ui</file>
    <file>ui/problems.ui</file>
    <file>ui/record-list.ui</file>
    <file>ui/record-row.ui</file>
    <file>ui/record-view.ui</file>
    <file>ui/reload-bar.ui</file>
    <file>ui/row-list.ui</file>
    <file alias="gtk/help-overlay.ui">ui/shortcuts.ui</file>
    <file>ui/status-bar.ui</file>
    <file>ui/table-tab.ui</file>
    <file>ui/table-tabs.ui</file>
    <file>ui/table-view.ui</file>
    <file>ui/text-dialog.ui</file>
    <file>ui/welcome.ui</file>
    <file>ui/window.ui</file>
    <file>language-specs/penstock-druid.lang</file>
    <file>language-specs/penstock-lat.lang</file>
    <file>language-specs/penstock-record.lang</file>
    <file>language-specs/penstock-sql.lang</file>
    <file>icons/scalable/apps/dev.penstock.Penstock.svg</file>
    <file>examples/druid/brews.csv</file>
    <file>examples/druid/pipeline.sql</file>
    <file>examples/kafka/pipeline.json</file>
    <file>examples/kafka/records.jsonl</file>
    <file>examples/ocient/orders.jsonl</file>
    <file>examples/ocient/pipeline.sql</file>
    <file>examples/orders/orders.jsonl</file>
    <file>examples/orders/pipeline.json</file>
    <file>examples/plugin/luhn.c</file>
    <file>examples/s3/pipeline.json</file>
    <file>examples/s3/records.jsonl</file>
  </gresource>
</gresources>
