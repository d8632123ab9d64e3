/* SPDX-License-Identifier: MIT */
#include "transform/functions/catalog.h"

#include <glib/gi18n.h>

const PstFunctionGroup *
pst_function_groups (void)
{
  static const PstFunctionGroup groups[] = {
    { NULL },
  };

  return groups;
}
