/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>
#include <libxml/tree.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (xmlDoc, xmlFreeDoc)

/* NULL if a server's answer is not XML. Nothing outside it is fetched. */
xmlDoc *pst_xml_answer_parse (GBytes *body);
gboolean pst_xml_is (const xmlNode *node_or_null, const char *name);
/* The text of the first element of that name below `node`, at any depth; or NULL. */
char *pst_xml_dup_text (const xmlNode *node, const char *name);
