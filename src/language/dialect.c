/* SPDX-License-Identifier: MIT */
#include "language/dialects/dialects.h"

#include "language/druid-spec/druid-spec.h"
#include "language/sql/sql.h"

static const PstDialectClass *const dialects[] = {
  [PST_DIALECT_JMESPATH] = &pst_dialect_jmespath,     [PST_DIALECT_LAT] = &pst_dialect_lat,
  [PST_DIALECT_OCIENT] = &pst_dialect_ocient,         [PST_DIALECT_DRUID] = &pst_dialect_druid,
  [PST_DIALECT_DRUID_SPEC] = &pst_dialect_druid_spec,
};

const PstDialectClass *
pst_dialect_get (PstDialect dialect)
{
  return dialects[dialect];
}

gboolean
pst_dialect_from_name (const char *name, PstDialect *dialect)
{
  for (*dialect = 0; *dialect < G_N_ELEMENTS (dialects); (*dialect)++)
    if (g_str_equal (dialects[*dialect]->name, name))
      return TRUE;
  return FALSE;
}

const char *
pst_dialect_get_name (PstDialect dialect)
{
  return dialects[dialect]->name;
}

PstDialect
pst_dialect_detect (const char *text, gsize length)
{
  gboolean is_druid;

  if (!pst_sql_recognize (text, length, &is_druid))
    return pst_druid_spec_recognize (text, length) ? PST_DIALECT_DRUID_SPEC : PST_DIALECT_LAT;
  return is_druid ? PST_DIALECT_DRUID : PST_DIALECT_OCIENT;
}

PstDialect
pst_plan_get_dialect (const PstPlan *plan)
{
  PstDialect dialect;

  return pst_dialect_from_name (plan->dialect ? plan->dialect : "", &dialect) ? dialect
                                                                              : PST_DIALECT_LAT;
}

const PstDialectClass *
pst_plan_get_dialect_class (const PstPlan *plan)
{
  return dialects[pst_plan_get_dialect (plan)];
}

static void
add_word (GPtrArray *words, const char *word)
{
  if (!g_ptr_array_find_with_equal_func (words, word, g_str_equal, NULL))
    g_ptr_array_add (words, (gpointer) g_intern_string (word));
}

static void
add_keys (GPtrArray *words, const PstKeySet *const *sets)
{
  for (; *sets; sets++)
    for (const PstKey *key = (*sets)->keys; key->name; key++)
      if (!(key->flags & PST_KEY_UNSUPPORTED))
        add_word (words, key->name);
}

const char **
pst_dialect_list_words (const PstDialectClass *dialect)
{
  GPtrArray *words = g_ptr_array_new ();
  g_auto (GStrv) keywords = g_strsplit (dialect->keywords ? dialect->keywords : "", " ", -1);

  for (char **keyword = keywords; *keyword; keyword++)
    add_word (words, *keyword);
  if (dialect->get_key_sets)
    add_keys (words, dialect->get_key_sets ());
  g_ptr_array_add (words, NULL);
  return (const char **) g_ptr_array_free (words, FALSE);
}
