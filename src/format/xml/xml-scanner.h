/* SPDX-License-Identifier: MIT */
#pragma once

#include "format/format-private.h"

/* Goes through XML by its tags alone, and checks nothing. What it has passed stays in the window,
 * until that is too much for a record. */
typedef struct
{
  PstReader *reader;
  PstRecord *record; /* gets the start and the problem of one that is too large */
  gsize at;
} PstXmlScanner;

typedef enum
{
  PST_XML_NOTHING, /* the file has ended */
  PST_XML_OPENING,
  PST_XML_CLOSING,
  PST_XML_EMPTY,
  PST_XML_OTHER, /* text, a comment, a declaration */
} PstXmlPiece;

PstXmlPiece pst_xml_scanner_pass (PstXmlScanner *scanner);
gboolean pst_xml_scanner_sees (PstXmlScanner *scanner, const char *text);
/* Whether a tag of that name comes next, with or without a prefix. */
gboolean pst_xml_scanner_sees_tag (PstXmlScanner *scanner, const char *name);
/* Consumes what it has passed, and counts the reader's lines. */
PstValue pst_xml_scanner_take (PstXmlScanner *scanner);
