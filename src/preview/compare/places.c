/* SPDX-License-Identifier: MIT */
#include "preview/compare/places.h"

struct PstPlaces
{
  GHashTable *numbers;
};

PstPlaces *
pst_places_new (void)
{
  PstPlaces *places = g_new (PstPlaces, 1);

  places->numbers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return places;
}

void
pst_places_free (PstPlaces *places)
{
  g_hash_table_unref (places->numbers);
  g_free (places);
}

guint
pst_places_count (const PstPlaces *places)
{
  return g_hash_table_size (places->numbers);
}

/* A line may hold several records, which `seen` counts for each stream. A file's own count of
 * records will not do, since it depends on how many lines are taken for a header. */
static char *
name_place (const PstSampled *sampled, GHashTable *seen)
{
  const PstRecord *record = &sampled->record;
  g_autofree char *place = pst_record_describe_place (record);
  char *key = g_strconcat (place, "\n", sampled->stream, NULL);
  guint n_earlier = GPOINTER_TO_UINT (g_hash_table_lookup (seen, key));

  g_hash_table_insert (seen, key, GUINT_TO_POINTER (n_earlier + 1));
  return g_strdup_printf ("%u %s", n_earlier, place);
}

guint *
pst_places_add (PstPlaces *places, const PstSample *sample)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint *numbers = g_new (guint, pst_sample_get_length (sample) + 1);

  for (guint i = 0; i < pst_sample_get_length (sample); i++)
    {
      char *name = name_place (pst_sample_get (sample, i), seen);
      gpointer number;

      if (!g_hash_table_lookup_extended (places->numbers, name, NULL, &number))
        number = GUINT_TO_POINTER (pst_places_count (places));
      g_hash_table_insert (places->numbers, name, number);
      numbers[i] = GPOINTER_TO_UINT (number);
    }
  return numbers;
}
