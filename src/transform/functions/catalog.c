/* SPDX-License-Identifier: MIT */
#include "transform/functions/catalog.h"

const PstFunctionGroup *
pst_function_groups (void)
{
  static const PstFunctionGroup groups[] = {
    { N_ ("Operators"), pst_jmespath_operators },
    { N_ ("Values"), pst_jmespath_scalar_functions },
    { N_ ("Arrays and objects"), pst_jmespath_collection_functions },
    { N_ ("Text"), pst_lat_text_functions },
    { N_ ("Regular expressions"), pst_lat_regex_functions },
    { N_ ("Numbers"), pst_lat_number_functions },
    { N_ ("Time"), pst_lat_time_functions },
    { NULL },
  };

  return groups;
}
