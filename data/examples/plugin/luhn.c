/* SPDX-License-Identifier: MIT */
/* cc -shared -fPIC -I/path/to/penstock/include luhn.c -o luhn.so */

#include <penstock-plugin.h>

static const char *
run_luhn_valid (PenstockCall *call)
{
  PenstockValue number = call->arguments[0];
  int sum = 0;
  int n_digits = 0;

  for (size_t i = number.length; i-- > 0;)
    {
      int digit = number.bytes[i] - '0';

      if (number.bytes[i] == ' ')
        continue;
      if (digit < 0 || digit > 9)
        return "the number may hold only digits and spaces";
      digit *= 1 + n_digits++ % 2;
      sum = (sum + digit / 10 + digit % 10) % 10;
    }
  call->result = (PenstockValue){ PENSTOCK_BOOLEAN, n_digits > 0 && sum == 0 };
  return NULL;
}

static const PenstockFunction functions[] = {
  { "luhn_valid",
    "Whether a card number’s check digit is right",
    { { "number", PENSTOCK_TEXT } },
    run_luhn_valid },
  { NULL },
};

const PenstockPlugin penstock_plugin = { PENSTOCK_PLUGIN_VERSION, functions };
