/* SPDX-License-Identifier: MIT */
#include "connect/xml-answer.h"

#include <libxml/parser.h>

#include "format/xml/xml-library.h"

xmlDoc *
pst_xml_answer_parse (GBytes *body)
{
  gsize size;
  const char *text = g_bytes_get_data (body, &size);

  /* S3 sends blanks to keep a slow answer's connection open. */
  for (; size > 0 && g_ascii_isspace (*text); size--)
    text++;
  pst_xml_prepare_library ();
  return xmlReadMemory (text, (int) size, NULL, NULL,
                        XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
}

gboolean
pst_xml_is (const xmlNode *node, const char *name)
{
  return node && node->type == XML_ELEMENT_NODE && g_str_equal ((const char *) node->name, name);
}

char *
pst_xml_dup_text (const xmlNode *node, const char *name)
{
  char *text = NULL;

  for (const xmlNode *child = node ? node->children : NULL; child && !text; child = child->next)
    if (pst_xml_is (child, name))
      text = g_strdup (child->children && child->children->content
                           ? (const char *) child->children->content
                           : "");
    else if (child->type == XML_ELEMENT_NODE)
      text = pst_xml_dup_text (child, name);
  return text;
}
