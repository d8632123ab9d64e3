/* SPDX-License-Identifier: MIT */
#include "cli/output.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/quotation.h"
#include "connect/written-secrets.h"
#include "preview/compare/report.h"
#include "preview/display.h"

#define RED "\033[1;31m"
#define YELLOW "\033[1;33m"
#define PLAIN "\033[0m"

/* Of the first write to stdout that failed. */
static int write_error;

static void
write_result (const char *text, gsize length)
{
  g_autoptr (GString) safe = g_string_sized_new (length);

  pst_display_append (safe, text, length, PST_DISPLAY_MANY_LINES);
  if (fwrite (safe->str, 1, safe->len, stdout) != safe->len && !write_error)
    write_error = errno;
}

void
pst_print (const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list args;

  va_start (args, format);
  text = g_strdup_vprintf (format, args);
  va_end (args);
  write_result (text, strlen (text));
}

void
pst_print_text (const GString *text)
{
  write_result (text->str, text->len);
}

void
pst_print_exactly (const char *text)
{
  if (isatty (STDOUT_FILENO))
    write_result (text, strlen (text));
  else if (fputs (text, stdout) == EOF && !write_error)
    write_error = errno;
}

gboolean
pst_print_flush (void)
{
  static gboolean has_failed;

  if (fflush (stdout) != 0 && !write_error)
    write_error = errno;
  if (ferror (stdout) && !has_failed)
    {
      has_failed = TRUE;
      pst_print_error (_ ("cannot write the output: %s"),
                       g_strerror (write_error ? write_error : EIO));
    }
  return !has_failed;
}

static void
append_safely (GString *out, const char *text)
{
  pst_display_append (out, text, strlen (text), PST_DISPLAY_ONE_LINE);
}

static void
append_in_color (GString *out, PstSeverity severity, const char *text)
{
  const char *no_color = g_getenv ("NO_COLOR");

  if ((no_color && *no_color) || !g_log_writer_supports_color (fileno (stderr)))
    g_string_append (out, text);
  else
    g_string_append_printf (out, "%s%s" PLAIN, severity == PST_SEVERITY_ERROR ? RED : YELLOW, text);
}

static void
append_severity (GString *out, PstSeverity severity)
{
  append_in_color (out, severity, pst_severity_name (severity));
  g_string_append (out, ": ");
}

/* There is nowhere to report that this failed. */
static void
write_message (const GString *message)
{
  (void) fputs (message->str, stderr);
}

/* `severity` may be NULL. */
G_GNUC_PRINTF (2, 0)
static void
print_message (const PstSeverity *severity, const char *format, va_list args)
{
  g_autofree char *message = g_strdup_vprintf (format, args);
  g_autoptr (GString) out = g_string_new (NULL);

  if (severity)
    append_severity (g_string_append (out, "penstock: "), *severity);
  pst_display_append (out, message, strlen (message), PST_DISPLAY_MANY_LINES);
  write_message (g_string_append_c (out, '\n'));
}

void
pst_print_error (const char *format, ...)
{
  va_list args;

  va_start (args, format);
  print_message (&(PstSeverity){ PST_SEVERITY_ERROR }, format, args);
  va_end (args);
}

void
pst_print_warning (const char *format, ...)
{
  va_list args;

  va_start (args, format);
  print_message (&(PstSeverity){ PST_SEVERITY_WARNING }, format, args);
  va_end (args);
}

void
pst_print_note (const char *format, ...)
{
  va_list args;

  va_start (args, format);
  print_message (NULL, format, args);
  va_end (args);
}

static void
print_diagnostic (const PstDiagnostic *diagnostic, const char *name, const char *text,
                  const char *masked)
{
  g_autoptr (GString) out = g_string_new (NULL);
  PstLocation location = pst_text_locate (text, diagnostic->span.start);
  g_autofree char *marks = NULL;

  append_safely (out, name);
  g_string_append_printf (out, ":%u:%u: ", location.line, location.column);
  append_severity (out, diagnostic->severity);
  append_safely (out, diagnostic->message);
  g_string_append_printf (out, " [%s]\n", diagnostic->code);
  marks = pst_quote_span (out, diagnostic->span, masked, location.line);
  append_in_color (out, diagnostic->severity, marks);
  write_message (g_string_append_c (out, '\n'));
}

/* As far as any of them quotes it, which may be past a NUL; NULL if none does. */
static char *
mask_quoted_text (const PstDiagnostics *diagnostics, const char *text)
{
  const char *last = NULL;

  for (guint i = 0; i < diagnostics->len; i++)
    {
      const PstDiagnostic *diagnostic = diagnostics->pdata[i];

      if (pst_diagnostic_has_place (diagnostic) && (!last || text + diagnostic->span.start > last))
        last = text + diagnostic->span.start;
    }
  return last ? pst_mask_secrets (text, (gsize) (last - text) + strlen (last)) : NULL;
}

void
pst_print_diagnostics (const PstDiagnostics *diagnostics, const char *name, const char *text)
{
  g_autofree char *masked = mask_quoted_text (diagnostics, text);

  for (guint i = 0; i < diagnostics->len; i++)
    {
      const PstDiagnostic *diagnostic = diagnostics->pdata[i];

      if (pst_diagnostic_has_place (diagnostic))
        print_diagnostic (diagnostic, name, text, masked);
      else if (diagnostic->severity == PST_SEVERITY_ERROR)
        pst_print_error ("%s", diagnostic->message);
      else
        pst_print_warning ("%s", diagnostic->message);
    }
}
