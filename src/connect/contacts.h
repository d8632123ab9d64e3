/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>

/* A host that reading would contact, for the user to agree to first. */
typedef struct
{
  char *host;         /* as the pipeline writes it */
  GPtrArray *secrets; /* of char *: names for people, such as "${env:PASSWORD}"; never values */
} PstContact;

/* Of PstContact, which it owns. */
GPtrArray *pst_contacts_new (void);
/* `secrets` holds names for people, and is copied. */
void pst_contacts_add (GPtrArray *contacts, const char *host, const GPtrArray *secrets);
/* The same for the host of an http address, with the references in that. */
void pst_contacts_add_address (GPtrArray *contacts, const char *address, const GPtrArray *secrets);
