/* SPDX-License-Identifier: MIT */
#pragma once

#include <libxml/xmlreader.h>

#include "format/format-private.h"

/* libxml2, set so that it opens no file and no address. It either reads a document, or only checks
 * one that comes in pieces. */
typedef struct
{
  xmlTextReader *reader;
  xmlParserCtxt *checker;
  char *problem; /* the first */
  int line;      /* of that */
} PstXmlReader;

void pst_xml_reader_open (PstXmlReader *xml, PstValue text, gboolean is_utf8);
void pst_xml_reader_clear (PstXmlReader *xml);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PstXmlReader, pst_xml_reader_clear)

/* Moves to the start of the next element. FALSE at the end, or with a problem. */
gboolean pst_xml_reader_find_element (PstXmlReader *xml, gboolean skip_current);
/* That element with all that is in it. NULL, with a problem, also if memory runs out. */
xmlNode *pst_xml_reader_expand (PstXmlReader *xml);

/* In place of those: takes the next piece, in UTF-8 and with no tag cut in two. FALSE with a
 * problem. */
gboolean pst_xml_reader_check (PstXmlReader *xml, PstValue piece, gboolean is_last);

/* The problems of what passes libxml2's limits. */
const char *pst_xml_too_deep (void);
const char *pst_xml_too_long (void);

/* If records are elements. */
typedef struct
{
  PstXmlReader outline; /* the file, with an empty element in place of each record */
  gint64 n_lines_in_records;
  int depth;
  gboolean has_other_elements; /* within the root, so a file with no record is not just empty */
  gboolean has_ended;
} PstXmlFraming;

gboolean pst_xml_cut (PstReader *reader, PstRecord *record, GError **error);
void pst_xml_framing_clear (gpointer framing);
