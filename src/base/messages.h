/* SPDX-License-Identifier: MIT */
#pragma once

#include <glib.h>
#include <locale.h>

/* The language of messages. It is the user's, but for those that are stored or given to a program,
 * which are English. */

/* Call it first in main(), after setlocale(). */
void pst_messages_init (void);
/* From now on, in every thread. */
void pst_messages_use_english (void);

/* The same for this thread alone, up to the end of the block that holds it in a g_auto(). */
typedef locale_t PstEnglish;
PstEnglish pst_english_begin (void);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC (PstEnglish, uselocale, NULL)

/* For showing a message that was stored or received. One that names a value stays as it is. */
const char *pst_message_translate (const char *english);
