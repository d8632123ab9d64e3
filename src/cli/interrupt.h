/* SPDX-License-Identifier: MIT */
#pragma once

#include <gio/gio.h>

/* While it lasts, SIGINT or SIGTERM cancels its cancellable. The same signal again ends the
 * program as usual. */
typedef struct PstInterrupt PstInterrupt;

PstInterrupt *pst_interrupt_new (void);
void pst_interrupt_free (PstInterrupt *interrupt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PstInterrupt, pst_interrupt_free)

GCancellable *pst_interrupt_get_cancellable (const PstInterrupt *interrupt);
