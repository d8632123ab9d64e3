/* SPDX-License-Identifier: MIT */
#pragma once

#include <json-glib/json-glib.h>

/* json-glib for JSON that comes from elsewhere, where its own getters would abort. */

/* An array at the top becomes the member "items". */
JsonObject *pst_json_read (const char *text, gsize length, GError **error);
/* NULL for NULL, or for what is no such JSON. */
JsonObject *pst_json_read_answer (GBytes *body);
/* On one line. */
char *pst_json_write (JsonObject *object);

/* Keys and texts in turn, ending with NULL. A NULL text is left out. */
JsonObject *pst_json_new (const char *key, ...) G_GNUC_NULL_TERMINATED;
void pst_json_set_text (JsonObject *object, const char *key, const char *text_or_null);
/* Shares its members. */
JsonObject *pst_json_copy (JsonObject *object);
/* Shares nothing, so another thread may have it. */
JsonObject *pst_json_clone (JsonObject *object);
/* Each is added if it is missing. */
JsonArray *pst_json_ensure_array (JsonObject *object, const char *key);
JsonObject *pst_json_ensure_object (JsonObject *object, const char *key);
void pst_json_add_to (JsonObject *object, const char *key, gint64 amount);

/* All of these take NULL, and give NULL or `unsaid` for a member of another type. */
const char *pst_json_get_text (JsonObject *object, const char *key);
gint64 pst_json_get_integer (JsonObject *object, const char *key, gint64 unsaid);
gboolean pst_json_get_flag (JsonObject *object, const char *key);
JsonObject *pst_json_get_object (JsonObject *object, const char *key);
JsonArray *pst_json_get_array (JsonObject *object, const char *key);
guint pst_json_count (JsonArray *array);
JsonObject *pst_json_object_at (JsonArray *array, guint index);
JsonArray *pst_json_array_at (JsonArray *array, guint index);
const char *pst_json_text_at (JsonArray *array, guint index);
gint64 pst_json_integer_at (JsonArray *array, guint index);
/* The same as pst_json_get_text(), with "" for NULL. */
const char *pst_json_show_text (JsonObject *object, const char *key);
/* Ends with NULL. Free the array, not the texts. */
const char **pst_json_list_texts (JsonObject *object, const char *key);
void pst_json_set_texts (JsonObject *object, const char *key, const char *const *texts_or_null);
