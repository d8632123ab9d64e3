/* SPDX-License-Identifier: MIT */
#include "format/xml/xml-scanner.h"

/* libxml2 takes no longer one. */
#define MAX_NAME_LENGTH 50000

PstValue
pst_xml_scanner_take (PstXmlScanner *scanner)
{
  PstReader *reader = scanner->reader;
  PstValue passed = pst_bytes (reader->input.bytes, scanner->at);
  const char *end = passed.text + passed.length;

  for (const char *at = passed.text; (at = memchr (at, '\n', (gsize) (end - at))); at++)
    reader->line++;
  pst_input_consume (&reader->input, passed.length);
  scanner->at = 0;
  return passed;
}

static gboolean
has_more (PstXmlScanner *scanner)
{
  PstInput *input = &scanner->reader->input;

  if (G_UNLIKELY (scanner->at > PST_MAX_RECORD_SIZE))
    {
      pst_reader_keep_start (scanner->reader, scanner->record);
      pst_xml_scanner_take (scanner);
    }
  return pst_input_ensure (input, scanner->at + 1);
}

/* Zero after the end. */
static char
peek (PstXmlScanner *scanner, gsize ahead)
{
  PstInput *input = &scanner->reader->input;

  if (!pst_input_ensure (input, scanner->at + ahead + 1))
    return '\0';
  return input->bytes[scanner->at + ahead];
}

gboolean
pst_xml_scanner_sees (PstXmlScanner *scanner, const char *text)
{
  for (gsize i = 0; text[i]; i++)
    if (peek (scanner, i) != text[i])
      return FALSE;
  return TRUE;
}

gboolean
pst_xml_scanner_sees_tag (PstXmlScanner *scanner, const char *name)
{
  if (peek (scanner, 0) != '<')
    return FALSE;

  gsize start = peek (scanner, 1) == '/' ? 2 : 1;
  gsize end = start, local = start;

  for (char byte; (guint8) (byte = peek (scanner, end)) > ' ' && byte != '>' && byte != '/'; end++)
    if (byte == '<' || byte == '!' || byte == '?' || end > MAX_NAME_LENGTH)
      return FALSE;
    else if (byte == ':' && local == start)
      local = end + 1;

  const char *tag = scanner->reader->input.bytes + scanner->at;

  return pst_text_equal (pst_string (tag + local, end - local), pst_cstring (name))
         || pst_text_equal (pst_string (tag + start, end - start), pst_cstring (name));
}

/* FALSE if there is none. */
static gboolean
go_to (PstXmlScanner *scanner, char byte)
{
  const PstInput *input = &scanner->reader->input;
  const char *found = NULL;

  while (!found && has_more (scanner))
    {
      found = memchr (input->bytes + scanner->at, byte, input->length - scanner->at);
      scanner->at = found ? (gsize) (found - input->bytes) : input->length;
    }
  return found != NULL;
}

static gboolean
pass_between (PstXmlScanner *scanner, const char *start, const char *end)
{
  if (!pst_xml_scanner_sees (scanner, start))
    return FALSE;
  for (scanner->at += strlen (start); go_to (scanner, *end); scanner->at++)
    if (pst_xml_scanner_sees (scanner, end))
      {
        scanner->at += strlen (end);
        break;
      }
  return TRUE;
}

/* Up to its `>`, or the `[` after which a DOCTYPE's declarations are tags of their own. An
 * element's tag holds no `<`, so a quote that is left open does not swallow the next. */
static PstXmlPiece
pass_tag (PstXmlScanner *scanner, PstXmlPiece kind)
{
  char quote = '\0', last = '\0';

  for (scanner->at++; has_more (scanner); scanner->at++)
    {
      char byte = scanner->reader->input.bytes[scanner->at];

      if (byte == '<' && kind != PST_XML_OTHER)
        return kind;
      if (!quote && (byte == '>' || (byte == '[' && kind == PST_XML_OTHER)))
        {
          scanner->at++;
          return kind == PST_XML_OPENING && last == '/' ? PST_XML_EMPTY : kind;
        }
      if (byte == quote)
        quote = '\0';
      else if (!quote && (byte == '"' || byte == '\''))
        quote = byte;
      last = byte;
    }
  return kind == PST_XML_OTHER ? kind : PST_XML_OPENING;
}

PstXmlPiece
pst_xml_scanner_pass (PstXmlScanner *scanner)
{
  if (!has_more (scanner))
    return PST_XML_NOTHING;
  if (peek (scanner, 0) != '<')
    {
      go_to (scanner, '<');
      return PST_XML_OTHER;
    }

  char mark = peek (scanner, 1);

  if (mark != '!' && mark != '?')
    return pass_tag (scanner, mark == '/' ? PST_XML_CLOSING : PST_XML_OPENING);
  if (!pass_between (scanner, "<!--", "-->") && !pass_between (scanner, "<![CDATA[", "]]>")
      && !pass_between (scanner, "<?", "?>"))
    pass_tag (scanner, PST_XML_OTHER);
  return PST_XML_OTHER;
}
