/* SPDX-License-Identifier: MIT */
/* A document as an object with one member, its root element (docs/formats.md). */

#include <glib/gi18n.h>

#include "format/xml/xml-private.h"
#include "value/text.h"

/* Beyond so many names in one element, they are looked up by hash. */
#define FEW_NAMES 32

/* An element's children of one name. */
typedef struct
{
  PstValue name;
  PstGathering values;
  const PstSelection *selection;
  const PstSelection *lists;
  gboolean is_read;
} Group;

typedef struct
{
  GPtrArray *in_order;
  GHashTable *by_name; /* or NULL */
} Groups;

static PstValue read_element (const xmlNode *element, const PstSelection *selection,
                              const PstSelection *lists, PstArena *arena);

static PstValue
get_name (const char *mark, const xmlNs *space, const xmlChar *name, PstArena *arena)
{
  const char *prefix = space && space->prefix ? (const char *) space->prefix : "";
  char *text =
      pst_arena_alloc (arena, strlen (prefix) + strlen ((const char *) name) + sizeof "@:");
  char *end = stpcpy (stpcpy (stpcpy (text, mark), prefix), *prefix ? ":" : "");

  return pst_string (text, (gsize) (stpcpy (end, (const char *) name) - text));
}

static gboolean
is_text (const xmlNode *node)
{
  return (node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE) && node->content;
}

static PstValue
join_text (const xmlNode *first, PstArena *arena)
{
  gsize length = 0;

  for (const xmlNode *node = first; node; node = node->next)
    length += is_text (node) ? strlen ((const char *) node->content) : 0;

  char *text = pst_arena_alloc (arena, length + 1);
  char *end = text;

  for (const xmlNode *node = first; node; node = node->next)
    if (is_text (node))
      end = stpcpy (end, (const char *) node->content);
  return pst_string (text, length);
}

static gboolean
is_blank (PstValue text)
{
  for (guint i = 0; i < text.length; i++)
    if (!g_ascii_isspace (text.text[i]))
      return FALSE;
  return TRUE;
}

static Group *
find_group (const Groups *groups, PstValue name)
{
  if (groups->by_name)
    return g_hash_table_lookup (groups->by_name, &name);
  for (guint i = groups->in_order->len; i-- > 0;)
    if (pst_text_equal (((Group *) groups->in_order->pdata[i])->name, name))
      return groups->in_order->pdata[i];
  return NULL;
}

static void
add_group (Groups *groups, Group *group)
{
  g_ptr_array_add (groups->in_order, group);
  if (groups->in_order->len == FEW_NAMES)
    groups->by_name = pst_value_set_new ();
  for (guint i = groups->by_name ? g_hash_table_size (groups->by_name) : G_MAXUINT;
       i < groups->in_order->len; i++)
    g_hash_table_add (groups->by_name, groups->in_order->pdata[i]);
}

/* Returns whether there are any, read or not. */
static gboolean
gather_children (const xmlNode *first, const PstSelection *selection, const PstSelection *lists,
                 PstGathering *members, PstArena *arena)
{
  while (first && first->type != XML_ELEMENT_NODE)
    first = first->next;
  if (!first)
    return FALSE;

  g_autoptr (GPtrArray) in_order = g_ptr_array_new ();
  Groups groups = { in_order };

  for (const xmlNode *node = first; node; node = node->next)
    if (node->type == XML_ELEMENT_NODE)
      {
        PstValue name = get_name ("", node->ns, node->name, arena);
        Group *group = find_group (&groups, name);

        if (!group)
          {
            group = pst_arena_new0 (arena, Group, 1);
            group->name = name;
            group->is_read = pst_selection_reads (selection, name, &group->selection);
            group->lists = lists ? pst_selection_find (lists, name) : NULL;
            add_group (&groups, group);
          }
        if (group->is_read)
          pst_gather (&group->values, read_element (node, group->selection, group->lists, arena),
                      arena);
      }
  g_clear_pointer (&groups.by_name, g_hash_table_unref);
  for (guint i = 0; i < in_order->len; i++)
    {
      const Group *group = in_order->pdata[i];
      gboolean is_list = group->values.length > 1 || (group->lists && group->lists->as_list);

      if (group->is_read)
        pst_gather_member (
            members, group->name,
            is_list ? pst_gathering_to_array (&group->values) : group->values.values[0], arena);
    }
  return TRUE;
}

static gboolean
says_nil (PstValue name, PstValue value)
{
  return pst_text_equal (name, pst_cstring ("@xsi:nil"))
         && (pst_text_equal (value, pst_cstring ("true"))
             || pst_text_equal (value, pst_cstring ("1")));
}

static PstValue
read_element (const xmlNode *element, const PstSelection *selection, const PstSelection *lists,
              PstArena *arena)
{
  PstGathering members = { 0 };

  for (const xmlAttr *attribute = element->properties; attribute; attribute = attribute->next)
    {
      PstValue name = get_name ("@", attribute->ns, attribute->name, arena);
      PstValue value = join_text (attribute->children, arena);

      if (says_nil (name, value))
        return pst_null ();
      if (!pst_text_equal (name, pst_cstring ("@xsi:nil")))
        pst_gather_member (&members, name, value, arena);
    }

  gboolean has_children = gather_children (element->children, selection, lists, &members, arena);
  PstValue text = join_text (element->children, arena);

  /* An attribute may be optional, so text that is read by its key is there without one too. */
  if (!has_children && members.length == 0
      && !(lists && pst_selection_find (lists, pst_cstring (PST_XML_TEXT_KEY))))
    return text;
  if (has_children ? !is_blank (text) : text.length > 0)
    pst_gather_member (&members, pst_cstring (PST_XML_TEXT_KEY), text, arena);
  return pst_gathering_to_object (&members);
}

/* A declaration of UTF-16 that can be read as ASCII is that of a file that has been converted. */
static gboolean
is_converted (PstValue bytes)
{
  const char *end =
      pst_bytes_start_with (bytes, "<?xml") ? memchr (bytes.text, '>', bytes.length) : NULL;

  for (const char *at = bytes.text; end && end - at > (gssize) strlen ("utf-16"); at++)
    if (g_ascii_strncasecmp (at, "utf-16", strlen ("utf-16")) == 0
        || g_ascii_strncasecmp (at, "utf-32", strlen ("utf-32")) == 0)
      return TRUE;
  return FALSE;
}

/* libxml2 lets overlong sequences through there. */
static const xmlNode *
find_bad_cdata (const xmlNode *element)
{
  const xmlNode *found = NULL;

  for (const xmlNode *node = element->children; node && !found; node = node->next)
    if (node->type == XML_ELEMENT_NODE)
      found = find_bad_cdata (node);
    else if (node->type == XML_CDATA_SECTION_NODE && node->content
             && !g_utf8_validate ((const char *) node->content, -1, NULL))
      found = element;
  return found;
}

static gboolean
decode (const PstRecord *record, const PstFormatSpec *spec, const PstSelection *selection,
        PstArena *arena, PstValue *value, GError **error)
{
  g_auto (PstXmlReader) xml = { 0 };
  PstGathering members = { 0 };
  const xmlNode *root = NULL;

  if (record->length == 0)
    return pst_fail_record (error, _ ("the message is empty"));
  pst_xml_reader_open (&xml, pst_bytes (record->bytes, record->length),
                       spec->charset || is_converted (pst_bytes (record->bytes, record->length)));
  if (pst_xml_reader_find_element (&xml, FALSE) && (root = pst_xml_reader_expand (&xml)))
    {
      const xmlNode *bad = find_bad_cdata (root);

      if (bad)
        return pst_fail_record (error, _ ("invalid XML: the CDATA in <%s> is not UTF-8"),
                                bad->name);
      gather_children (root, selection, spec->lists, &members, arena);
      pst_xml_reader_find_element (&xml, TRUE);
    }
  *value = pst_gathering_to_object (&members);
  return (root && !xml.problem)
         || pst_fail_record (error, _ ("invalid XML at line %lld: %s"),
                             (long long) MAX (record->line, 1) + MAX (xml.line, 1) - 1,
                             xml.problem ? xml.problem : _ ("it has no element"));
}

const PstFormat pst_xml_format = {
  .name = "XML",
  .is_text = TRUE,
  .state_size = sizeof (PstXmlFraming),
  .clear_state = pst_xml_framing_clear,
  .cut = pst_xml_cut,
  .decode = decode,
};
