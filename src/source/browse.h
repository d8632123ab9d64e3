/* SPDX-License-Identifier: MIT */
#pragma once

#include "source/source.h"

/* Connects to the plan's first source, and lists its cluster's topics, or what lies directly under
 * its prefix, a folder with a slash at its end. Blocks. The list is in order, and stops at the
 * first thousand of a bucket. */
GStrv pst_source_browse (const PstPlan *plan, GCancellable *cancellable, GError **error);
