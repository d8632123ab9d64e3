/* SPDX-License-Identifier: MIT */

#include "support/shop.h"

const char *
pst_shop_get_text (PstDialect dialect)
{
  static const char *const texts[] = {
    [PST_DIALECT_LAT] =
        "{\"transform\": {\"tables\": {\"t\": {\"filter\": \"qty > `0`\", \"columns\": {\n"
        "  \"n\": \"id\",\n"
        "  \"who\": \"upper_case(name)\",\n"
        "  \"tag\": \"EXPLODE(tags)\"}}}}}",
    [PST_DIALECT_OCIENT] =
        "CREATE BATCH PIPELINE p SOURCE FILESYSTEM FILTER '*' EXTRACT FORMAT json\n"
        "INTO t SELECT\n"
        "  $id AS n,\n"
        "  UPPER($name) AS who,\n"
        "  EXPLODE_OUTER($tags[]) AS tag\n"
        "WHERE $qty > 0;",
    [PST_DIALECT_DRUID] =
        "INSERT INTO t SELECT\n"
        "  MILLIS_TO_TIMESTAMP(id) AS __time,\n"
        "  UPPER(name) AS who,\n"
        "  u.tag AS tag\n"
        "FROM TABLE(EXTERN('{\"type\": \"local\", \"files\": [\"x\"]}', '{\"type\": \"json\"}'))\n"
        "  EXTEND (id BIGINT, qty BIGINT, name VARCHAR, tags VARCHAR ARRAY)\n"
        "CROSS JOIN UNNEST(tags) AS u(tag)\n"
        "WHERE qty > 0 PARTITIONED BY ALL",
  };

  return texts[dialect];
}

char *
pst_shop_dup_edited (PstDialect dialect, const char *before, const char *after)
{
  GString *text = g_string_new (pst_shop_get_text (dialect));

  g_assert_cmpuint (g_string_replace (text, before, after, 1), ==, 1);
  return g_string_free (text, FALSE);
}

PstPreview *
pst_shop_preview (PstDialect dialect)
{
  return pst_test_preview (pst_shop_get_text (dialect), PST_SHOP_RECORDS);
}

guint
pst_shop_find (PstDialect dialect, const char *part)
{
  const char *text = pst_shop_get_text (dialect);

  g_assert_nonnull (strstr (text, part));
  return (guint) (strstr (text, part) - text);
}

void
pst_test_add_for_dialects (const char *path, GTestDataFunc test)
{
  for (PstDialect dialect = PST_DIALECT_LAT; dialect <= PST_DIALECT_DRUID; dialect++)
    {
      g_autofree char *name = g_strconcat (path, "/", pst_dialect_get_name (dialect), NULL);

      g_test_add_data_func (name, GUINT_TO_POINTER (dialect), test);
    }
}
