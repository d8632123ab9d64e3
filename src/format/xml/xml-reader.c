/* SPDX-License-Identifier: MIT */
#include <glib/gi18n.h>
#include <libxml/SAX2.h>

#include "format/xml/xml-library.h"
#include "format/xml/xml-private.h"

/* With neither NOENT nor DTDLOAD, no entity is substituted and no DTD is loaded. */
#define OPTIONS (XML_PARSE_NONET | XML_PARSE_BIG_LINES | XML_PARSE_COMPACT)

#define MAX_ATTRIBUTES 1024
#define MAX_NODES 2000000
#define MAX_NAMES 65536

static void
note_problem (PstXmlReader *xml, const char *message, int line)
{
  if (xml->problem)
    return;
  xml->problem = g_strchomp (g_strdelimit (g_utf8_make_valid (message, -1), "\n", ' '));
  xml->line = MAX (line, 1);
}

const char *
pst_xml_too_deep (void)
{
  return _ ("elements are nested deeper than the limit of 256");
}

const char *
pst_xml_too_long (void)
{
  return _ ("a text or a tag is longer than the limit of 10,000,000 bytes");
}

/* libxml2's limits could be lifted only together with its guard against entities. */
static const char *
explain (const char *message)
{
  if (strstr (message, "Excessive depth"))
    return pst_xml_too_deep ();
  if (strstr (message, "huge text node") || strstr (message, "Huge input lookup"))
    return pst_xml_too_long ();
  return message;
}

static void
error_cb (void *data, xmlError *error)
{
  /* Names are read as they are written, so a prefix need not be declared. */
  if ((error->level >= XML_ERR_ERROR || error->code == XML_WAR_UNDECLARED_ENTITY)
      && error->domain != XML_FROM_NAMESPACE)
    note_problem (data, explain (error->message ? error->message : ""), error->line);
}

static void
refuse_entities (PstXmlReader *xml)
{
  note_problem (xml, _ ("its DOCTYPE declares entities, which are not expanded"), 1);
}

/* Takes a tag's next byte outside quotes. Returns the hash of the name so far. */
static gsize
spell_name (GHashTable *names, gsize hash, char byte)
{
  if (!strchr ("<>/=\"' \t\r\n", byte))
    return hash * 257 + (guchar) byte;
  if (hash != 0)
    g_hash_table_add (names, GSIZE_TO_POINTER (hash));
  return 0;
}

/* libxml2 takes the square of an element's attributes and of a record's different names, and some
 * hundreds of bytes for each node, so these are counted first. */
static gboolean
admit (PstXmlReader *xml, PstValue bytes, int line)
{
  char until = '\0'; /* what ends the text, tag or value */
  guint n_attributes = 0, n_nodes = 0;
  gsize name = 0;
  g_autoptr (GHashTable) names = bytes.length > MAX_NAMES ? g_hash_table_new (NULL, NULL) : NULL;

  for (guint i = 0; i < bytes.length && n_attributes <= MAX_ATTRIBUTES; i++)
    {
      char byte = bytes.text[i];

      line += byte == '\n';
      n_nodes += i > 0 && bytes.text[i - 1] == '<' && byte != '/';
      if (names && until == '>' && n_nodes <= MAX_NODES)
        name = spell_name (names, name, byte);
      if (byte == '<')
        n_attributes = 0;
      if (byte == '<' || (byte == until && byte != '>' && byte))
        until = '>';
      else if (until == '>' && (byte == '"' || byte == '\''))
        {
          until = byte;
          n_attributes++;
          n_nodes++;
        }
      else if (until == '>' && (byte == '>' || byte == '!' || byte == '?'))
        until = '<';
    }
  if (n_attributes > MAX_ATTRIBUTES)
    note_problem (xml, _ ("an element has more attributes than the limit of 1,024"), line);
  if (n_nodes > MAX_NODES)
    note_problem (xml, _ ("it has more elements and attributes than the limit of 2,000,000"), 1);
  if (names && g_hash_table_size (names) > MAX_NAMES)
    note_problem (xml, _ ("it has more different names than the limit of 65,536"), 1);
  return !xml->problem;
}

void
pst_xml_prepare_library (void)
{
  static gsize is_ready;

  if (g_once_init_enter (&is_ready))
    {
      xmlInitParser ();
      g_once_init_leave (&is_ready, TRUE);
    }
}

void
pst_xml_reader_open (PstXmlReader *xml, PstValue text, gboolean is_utf8)
{
  pst_xml_prepare_library ();
  if (!admit (xml, text, 1))
    return;
  xml->reader = xmlReaderForMemory (text.text, (int) text.length, NULL, NULL,
                                    OPTIONS | (is_utf8 ? XML_PARSE_IGNORE_ENC : 0));
  if (xml->reader)
    xmlTextReaderSetStructuredErrorHandler (xml->reader, (xmlStructuredErrorFunc) error_cb, xml);
}

void
pst_xml_reader_clear (PstXmlReader *xml)
{
  if (xml->checker)
    xmlFreeDoc (xml->checker->myDoc);
  g_clear_pointer (&xml->checker, xmlFreeParserCtxt);
  g_clear_pointer (&xml->reader, xmlFreeTextReader);
  g_clear_pointer (&xml->problem, g_free);
}

static void
entity_cb (void *data, const xmlChar *name, int type, const xmlChar *public_id,
           const xmlChar *system_id, xmlChar *content) // NOLINT(readability-non-const-parameter)
{
  refuse_entities (data);
  xmlStopParser (((PstXmlReader *) data)->checker);
}

gboolean
pst_xml_reader_check (PstXmlReader *xml, PstValue piece, gboolean is_last)
{
  if (!xml->checker)
    {
      xmlSAXHandler handler = { .entityDecl = entity_cb,
                                .initialized = XML_SAX2_MAGIC,
                                .serror = (xmlStructuredErrorFunc) error_cb };

      pst_xml_prepare_library ();
      xml->checker = xmlCreatePushParserCtxt (&handler, xml, NULL, 0, NULL);
      xmlCtxtUseOptions (xml->checker, OPTIONS | XML_PARSE_IGNORE_ENC);
    }
  xmlSetStructuredErrorFunc (xml, (xmlStructuredErrorFunc) error_cb);
  if (admit (xml, piece, xmlSAX2GetLineNumber (xml->checker)))
    xmlParseChunk (xml->checker, piece.text, (int) piece.length, is_last);
  xmlSetStructuredErrorFunc (NULL, NULL);
  if (!xml->problem && !xml->checker->wellFormed)
    note_problem (xml, _ ("it cannot be read"), xmlSAX2GetLineNumber (xml->checker));
  return !xml->problem;
}

/* Errors of character sets belong to no parser, and would be printed. */
static int
advance (PstXmlReader *xml, gboolean skip_current)
{
  int status;

  xmlSetStructuredErrorFunc (xml, (xmlStructuredErrorFunc) error_cb);
  status = skip_current ? xmlTextReaderNext (xml->reader) : xmlTextReaderRead (xml->reader);
  xmlSetStructuredErrorFunc (NULL, NULL);
  return status;
}

gboolean
pst_xml_reader_find_element (PstXmlReader *xml, gboolean skip_current)
{
  int status;

  for (status = advance (xml, skip_current); status == 1; status = advance (xml, FALSE))
    {
      int type = xmlTextReaderNodeType (xml->reader);

      if (type == XML_READER_TYPE_ELEMENT)
        return TRUE;
      if (type == XML_READER_TYPE_DOCUMENT_TYPE
          && ((xmlDtd *) xmlTextReaderCurrentNode (xml->reader))->entities)
        {
          refuse_entities (xml);
          return FALSE;
        }
    }
  if (status < 0)
    note_problem (xml, _ ("it cannot be read"), xmlTextReaderGetParserLineNumber (xml->reader));
  return FALSE;
}

xmlNode *
pst_xml_reader_expand (PstXmlReader *xml)
{
  xmlNode *element;

  xmlSetStructuredErrorFunc (xml, (xmlStructuredErrorFunc) error_cb);
  element = xmlTextReaderExpand (xml->reader);
  xmlSetStructuredErrorFunc (NULL, NULL);
  if (!element)
    note_problem (xml, _ ("it cannot be read"), xmlTextReaderGetParserLineNumber (xml->reader));
  return element;
}
