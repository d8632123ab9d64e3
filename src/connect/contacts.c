/* SPDX-License-Identifier: MIT */
#include "connect/contacts.h"

#include "connect/http.h"

static void
contact_free (gpointer data)
{
  PstContact *contact = data;

  g_free (contact->host);
  g_ptr_array_unref (contact->secrets);
  g_free (contact);
}

GPtrArray *
pst_contacts_new (void)
{
  return g_ptr_array_new_with_free_func (contact_free);
}

static PstContact *
ensure_contact (GPtrArray *contacts, const char *host)
{
  PstContact *contact;

  for (guint i = 0; i < contacts->len; i++)
    {
      contact = contacts->pdata[i];
      if (g_str_equal (contact->host, host))
        return contact;
    }
  contact = g_new0 (PstContact, 1);
  contact->host = g_strdup (host);
  contact->secrets = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (contacts, contact);
  return contact;
}

void
pst_contacts_add (GPtrArray *contacts, const char *host, const GPtrArray *secrets)
{
  PstContact *contact = ensure_contact (contacts, host);

  for (guint i = 0; i < secrets->len; i++)
    if (!g_ptr_array_find_with_equal_func (contact->secrets, secrets->pdata[i], g_str_equal, NULL))
      g_ptr_array_add (contact->secrets, g_strdup (secrets->pdata[i]));
}

void
pst_contacts_add_address (GPtrArray *contacts, const char *address, const GPtrArray *secrets)
{
  g_autoptr (GPtrArray) references = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GUri) uri =
      pst_text_has_reference (address) ? NULL : pst_http_parse_uri (address, NULL);
  g_autofree char *host = uri ? pst_http_describe_host (uri) : g_strdup (address);

  pst_text_list_references (address, references);
  pst_contacts_add (contacts, host, references);
  pst_contacts_add (contacts, host, secrets);
}
