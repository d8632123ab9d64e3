/* SPDX-License-Identifier: MIT */
/* Files at http and https addresses. */

#include <glib/gi18n.h>

#include "connect/http.h"
#include "connect/pause.h"
#include "source/files/file-source.h"

#define MAX_ATTEMPTS 6
#define MAX_REDIRECTS 5
#define SKIP_SIZE 65536

typedef struct
{
  PstFileSource parent;
  SoupSession *session;
  char *authorization; /* or NULL */
  gboolean has_answered;
  const PstFileStatus *known; /* of the file that is asked about; or NULL */
  GError *setback;            /* of the request that is being tried again; or NULL */
} HttpSource;

/* Without its password and query, which may be secret. */
static char *
describe_uri (GUri *uri)
{
  return g_uri_to_string_partial (uri,
                                  G_URI_HIDE_USERINFO | G_URI_HIDE_QUERY | G_URI_HIDE_FRAGMENT);
}

static GInputStream *open_address (PstFileSource *base, PstFile *file, GError **error);

/* Asks only if the file has changed, where it has an ETag. */
static gboolean
read_status (PstFileSource *base, PstFile *file, const PstLedgerEntry *entry, GError **error)
{
  HttpSource *source = (HttpSource *) base;
  g_autoptr (GInputStream) body = NULL;

  source->known = &entry->mark.status;
  body = open_address (base, file, error);
  source->known = NULL;
  return body != NULL;
}

static gboolean
offer_address (PstFileSource *source, const char *written, GError **error)
{
  const char *address = written;
  g_autoptr (GUri) uri = pst_source_resolve (&source->parent, &address, error)
                             ? pst_http_parse_uri (address, error)
                             : NULL;

  if (!uri)
    return FALSE;

  g_autofree char *name = describe_uri (uri);
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, written, -1);
  PstFile file = { g_strdup (name), g_strdup (address), g_strdup (name),
                   g_strdup_printf ("%s#%.8s", name, digest) };
  PstLedgerEntry *entry = pst_ledger_find_path (source->ledger, file.path);
  g_autoptr (PstFile) offered = g_memdup2 (&file, sizeof file);

  offered->status.tag = g_strdup ("");
  if (!entry || read_status (source, offered, entry, error))
    return pst_file_source_offer (source, g_steal_pointer (&offered), error);
  /* A file that has been loaded may be cleared away, and a signed address expires. */
  if (!g_error_matches (*error, PST_SOURCE_ERROR, PST_SOURCE_ERROR_NOT_FOUND)
      && !g_error_matches (*error, PST_SOURCE_ERROR, PST_SOURCE_ERROR_UNREADABLE))
    return pst_file_source_hold_back (source, offered, FALSE, error);
  if (!entry->finished && !entry->mark.is_gone && source->parent.options.skips_lost)
    {
      entry->mark.is_gone = TRUE;
      pst_file_source_restate (source, entry, entry->done);
      source->parent.n_skipped++;
    }
  if ((!entry->finished && !entry->mark.is_gone) || source->parent.bounds)
    return pst_file_source_hold_back (source, offered, FALSE, error);
  g_clear_error (error);
  return TRUE;
}

static gboolean
list_addresses (PstFileSource *source, GError **error)
{
  for (const char *const *address = source->parent.stream->source.files.names; *address; address++)
    if (!offer_address (source, *address, error))
      return FALSE;
  source->listed_all = TRUE;
  return TRUE;
}

static void
read_headers (PstFile *file, SoupMessageHeaders *headers)
{
  const char *etag = soup_message_headers_get_one (headers, "ETag");
  const char *modified = soup_message_headers_get_one (headers, "Last-Modified");
  g_autoptr (GDateTime) time = modified ? soup_date_time_new_from_http_string (modified) : NULL;

  g_free ((char *) file->status.tag);
  file->status.tag = g_utf8_make_valid (etag ? etag : modified ? modified : "", -1);
  file->status.size = soup_message_headers_get_one (headers, "Content-Encoding")
                          ? 0
                          : (guint64) soup_message_headers_get_content_length (headers);
  file->status.modified = time ? g_date_time_to_unix (time) * 1000 : 0;
}

/* Only within the host that the user has agreed to. */
static GUri *
find_redirection (SoupMessage *message)
{
  g_autoptr (GUri) to = pst_http_find_redirection (message);
  g_autofree char *here = pst_http_describe_host (soup_message_get_uri (message));
  g_autofree char *there = to ? pst_http_describe_host (to) : NULL;

  return g_strcmp0 (here, there) == 0 ? g_steal_pointer (&to) : NULL;
}

/* Only a refused login says anything of the other addresses. */
static PstSourceError
classify (guint status)
{
  PstSourceError kind = pst_http_classify (status);

  return kind == PST_SOURCE_ERROR_REFUSED && status != SOUP_STATUS_UNAUTHORIZED
             ? PST_SOURCE_ERROR_UNREADABLE
             : kind;
}

static SoupMessage *
new_request (const HttpSource *source, GUri *uri)
{
  SoupMessage *message = soup_message_new_from_uri (SOUP_METHOD_GET, uri);

  if (source->authorization)
    soup_message_headers_replace (soup_message_get_request_headers (message), "Authorization",
                                  source->authorization);
  return message;
}

/* A body that only the end of its connection ends. That may be a cut, so the server is asked. */
#define PST_TYPE_UNFRAMED (pst_unframed_get_type ())
G_DECLARE_FINAL_TYPE (PstUnframed, pst_unframed, PST, UNFRAMED, GFilterInputStream)

struct _PstUnframed
{
  GFilterInputStream parent;
  HttpSource *source;
  GUri *uri;
  gboolean is_encoded; /* so a range would count other bytes */
  gint64 n_read;
  gboolean is_whole;
};

G_DEFINE_FINAL_TYPE (PstUnframed, pst_unframed, G_TYPE_FILTER_INPUT_STREAM)

/* Asks for what would follow. A server that knows no ranges sends all of it again. */
static gboolean
confirm_end (PstUnframed *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (SoupMessage) message = new_request (self->source, self->uri);

  if (!self->is_encoded)
    soup_message_headers_set_range (soup_message_get_request_headers (message), self->n_read, -1);

  g_autoptr (GInputStream) body = pst_http_send (
      self->source->session, message, self->source->parent.parent.secrets, cancellable, error);
  guint status = soup_message_get_status (message);
  gint64 length = status == SOUP_STATUS_PARTIAL_CONTENT ? G_MAXINT64 : 0;
  gssize n_skipped = 0;

  if (!body || status == SOUP_STATUS_REQUESTED_RANGE_NOT_SATISFIABLE)
    return body != NULL;
  if (status != SOUP_STATUS_OK && status != SOUP_STATUS_PARTIAL_CONTENT)
    return pst_source_fail (error, classify (status),
                            _ ("the server gave no length, and answered a second request, which "
                               "would confirm the end, with HTTP status %u"),
                            status);
  while (length <= self->n_read
         && (n_skipped = g_input_stream_skip (body, SKIP_SIZE, cancellable, error)) > 0)
    length += n_skipped;
  return n_skipped >= 0
         && (length == self->n_read
             || pst_source_fail (
                 error, PST_SOURCE_ERROR_UNREACHABLE,
                 _ ("the server gave no length and closed the connection after %lld "
                    "bytes, but a second request found another length"),
                 (long long) self->n_read));
}

static gssize
read_unframed (GInputStream *stream, void *buffer, gsize size, GCancellable *cancellable,
               GError **error)
{
  PstUnframed *self = PST_UNFRAMED (stream);
  gssize n_read = g_input_stream_read (self->parent.base_stream, buffer, size, cancellable, error);

  self->n_read += MAX (n_read, 0);
  if (n_read == 0 && !self->is_whole && !(self->is_whole = confirm_end (self, cancellable, error)))
    return -1;
  return n_read;
}

static void
pst_unframed_finalize (GObject *object)
{
  g_uri_unref (PST_UNFRAMED (object)->uri);
  G_OBJECT_CLASS (pst_unframed_parent_class)->finalize (object);
}

static void
pst_unframed_class_init (PstUnframedClass *class)
{
  G_OBJECT_CLASS (class)->finalize = pst_unframed_finalize;
  G_INPUT_STREAM_CLASS (class)->read_fn = read_unframed;
}

static void
pst_unframed_init (PstUnframed *self)
{
}

/* It could be cut twice in one place, so its tag must not keep a later run from comparing it. */
static GInputStream *
open_unframed (HttpSource *source, PstFile *file, SoupMessage *message, GInputStream *body)
{
  PstUnframed *self = g_object_new (PST_TYPE_UNFRAMED, "base-stream", body, NULL);

  self->source = source;
  self->uri = g_uri_ref (soup_message_get_uri (message));
  self->is_encoded =
      soup_message_headers_get_one (soup_message_get_response_headers (message), "Content-Encoding")
      != NULL;
  if (!source->known || g_strcmp0 (source->known->tag, file->status.tag) != 0)
    *(char *) file->status.tag = '\0';
  return G_INPUT_STREAM (self);
}

static GInputStream *
fetch (HttpSource *source, PstFile *file, GUri *uri, guint n_redirects, GError **error)
{
  g_autoptr (SoupMessage) message = new_request (source, uri);

  if (source->known && source->known->tag && g_str_has_suffix (source->known->tag, "\""))
    soup_message_headers_replace (soup_message_get_request_headers (message), "If-None-Match",
                                  source->known->tag);

  g_autoptr (GInputStream) body = pst_http_send (
      source->session, message, source->parent.parent.secrets, source->parent.parent.stop, error);
  g_autoptr (GUri) next = body && n_redirects < MAX_REDIRECTS ? find_redirection (message) : NULL;
  guint status = soup_message_get_status (message);

  if (!body)
    return NULL;
  source->has_answered = TRUE;
  if (status == SOUP_STATUS_NOT_MODIFIED && source->known)
    {
      g_free ((char *) file->status.tag);
      file->status = *source->known;
      file->status.tag = g_strdup (source->known->tag);
      return g_steal_pointer (&body);
    }
  if (status == SOUP_STATUS_OK)
    {
      SoupMessageHeaders *headers = soup_message_get_response_headers (message);

      read_headers (file, headers);
      return soup_message_headers_get_encoding (headers) == SOUP_ENCODING_EOF
                 ? open_unframed (source, file, message, body)
                 : g_steal_pointer (&body);
    }
  g_clear_object (&body);
  if (next)
    return fetch (source, file, next, n_redirects + 1, error);
  if (SOUP_STATUS_IS_REDIRECTION (status))
    pst_source_fail (
        error, PST_SOURCE_ERROR_FAILED,
        _ ("%s redirects to another host, or in a circle; name the final address in the pipeline"),
        file->origin);
  else
    pst_source_fail (error, classify (status), _ ("%s answered with HTTP status %u: %s"),
                     file->origin, status, soup_status_get_phrase (status));
  return NULL;
}

static GInputStream *
open_address (PstFileSource *base, PstFile *file, GError **error)
{
  HttpSource *source = (HttpSource *) base;
  g_autoptr (GUri) uri = pst_http_parse_uri (file->location, error);

  for (guint attempt = 1; uri; attempt++)
    {
      g_autoptr (GError) failure = NULL;
      GInputStream *body = fetch (source, file, uri, 0, &failure);

      if (!body && g_cancellable_set_error_if_cancelled (base->parent.stop, error))
        break;
      g_clear_error (&source->setback);
      if (body)
        return body;
      /* A server that has never answered is more likely misspelt than busy. */
      if (!g_error_matches (failure, PST_SOURCE_ERROR, PST_SOURCE_ERROR_UNREACHABLE)
          || !source->has_answered || attempt == MAX_ATTEMPTS)
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          break;
        }
      source->setback = g_steal_pointer (&failure);
      if (!pst_back_off (attempt, base->parent.stop, error))
        break;
    }
  return NULL;
}

static gboolean
http_open (PstSource *base, GError **error)
{
  static const PstFileStore store = { .lists_by_name = TRUE,
                                      .keeps_order = TRUE,
                                      .remote = TRUE,
                                      .list = list_addresses,
                                      .open = open_address };
  HttpSource *source = (HttpSource *) base;
  PstHttpSpec login = base->stream->source.http;

  if (!pst_source_resolve (base, &login.user, error)
      || !pst_source_resolve (base, &login.password, error))
    return FALSE;
  pst_secrets_hide (base->secrets, login.password);
  source->session = pst_http_session_new ();
  source->authorization =
      login.user
          ? pst_http_dup_basic_authorization (login.user, login.password ? login.password : "")
          : NULL;
  source->parent.place = _ ("the addresses");
  return pst_file_source_start (&source->parent, &store, error);
}

static void
http_close (PstSource *base)
{
  HttpSource *source = (HttpSource *) base;

  pst_file_source_close (base);
  g_clear_object (&source->session);
  g_free (source->authorization);
  g_clear_error (&source->setback);
}

static GError *
http_explain_delay (PstSource *base)
{
  HttpSource *source = (HttpSource *) base;

  return source->setback ? g_error_copy (source->setback) : NULL;
}

static void
http_list_contacts (const PstSourceSpec *spec, GPtrArray *contacts)
{
  g_autoptr (GPtrArray) secrets = g_ptr_array_new_with_free_func (g_free);

  pst_text_list_references (spec->http.user, secrets);
  pst_text_list_references (spec->http.password, secrets);
  if (spec->http.password && !pst_text_has_reference (spec->http.password))
    g_ptr_array_add (secrets, g_strdup (_ ("the password written in the pipeline")));
  for (const char *const *address = spec->files.names; *address; address++)
    pst_contacts_add_address (contacts, *address, secrets);
}

const PstSourceType pst_http_source_type = {
  .name = "http",
  .size = sizeof (HttpSource),
  .open = http_open,
  .read = pst_file_source_read,
  .close = http_close,
  .explain_delay = http_explain_delay,
  .explain_emptiness = pst_file_source_explain_emptiness,
  .check = pst_file_source_check,
  .list_contacts = http_list_contacts,
};
