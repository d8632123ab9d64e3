/* SPDX-License-Identifier: MIT */
#pragma once

/* Call it before any use of libxml2, on any thread. */
void pst_xml_prepare_library (void);
