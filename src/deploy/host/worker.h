/* SPDX-License-Identifier: MIT */
#pragma once

#include "deploy/spec.h"

/* The process in which a runner host has one task done. The host itself reads no pipeline and no
 * record, so none can crash it, and each worker gets only the secrets that it may have.
 *
 * A request has the "task", the "spec", the task's "arguments", and any "permits". The worker
 * sends any number of objects with "log" or "progress", and then one with "result" or "error". */

typedef void (*PstSendFunc) (JsonObject *message);

void pst_work (JsonObject *request, PstSendFunc send, GCancellable *cancellable);
