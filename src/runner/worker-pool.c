/* SPDX-License-Identifier: MIT */
#include "runner/worker-pool.h"

#include "base/messages.h"
#include "runner/record-loop.h"
#include "value/bounds.h"

/* Small enough to stay in a core's cache, and large enough that handing it over costs nothing. */
#define BATCH_BYTES ((gsize) 256 * 1024)
#define BATCH_RECORDS 4096

/* What may be on its way, besides two batches. One larger batch may still travel alone. */
#define JOBS_PER_WORKER 4
#define MAX_BYTES_ON_THE_WAY (12 * PST_MIB)

/* A load that has grown by more than this gives its memory back. */
#define MAX_REUSED_SIZE (4 * PST_MIB)

typedef struct
{
  PstWorkerPool *pool;
  PstSource *source;
  char *key;
  GThread *thread; /* or NULL, if the workers read it */
  GError *error;
  PstSourceProgress taken;
  guint64 n_left; /* under the mutex */
} Feed;

typedef struct
{
  Feed *feed;
  PstLoad *load;
  PstSourceProgress progress; /* after its batch */
  guint64 number;             /* in the order of reading */
  gboolean encoded;
} Job;

typedef struct
{
  PstWorkerPool *pool;
  PstRecordLoop *loop;
  GThread *thread; /* or NULL for the taker */
} Worker;

struct PstWorkerPool
{
  PstPlan *plan;
  const PstTable *only;
  const PstEncoding *encoding;
  gsize batch_size;
  PstRollup *rollup; /* or NULL */
  PstLoad *groups;
  GPtrArray *feeds;
  Worker *workers;
  guint n_workers;
  Worker *taker; /* the one that is the thread in pst_worker_pool_take(); or NULL */
  GCancellable *stop_reading;
  GCancellable *cancellable;
  gulong cancelled_id;

  GMutex mutex; /* guards the rest */
  GCond has_room;
  GCond has_work;
  GCond has_load;
  GCond has_rolled_up;
  guint64 n_admitted; /* jobs */
  guint64 n_rolled_up;
  gboolean has_news; /* a run that finds nothing new must not add a row of empty totals */
  GQueue on_the_way; /* of Job, oldest first */
  GQueue to_encode;  /* those of them that no worker has yet */
  GQueue spare;
  GQueue waiting; /* of Feed, for room */
  Feed *unread;   /* for the next worker that is free to read from; or NULL */
  Job *lent;
  gsize n_bytes_on_the_way;
  guint max_records; /* in a batch */
  guint n_reading;
  gboolean closing;
  GError *error;
};

static void
job_free (gpointer data)
{
  Job *job = data;

  pst_load_free (job->load);
  g_free (job);
}

static void
feed_free (gpointer data)
{
  Feed *feed = data;

  if (feed->thread)
    g_thread_join (feed->thread);
  pst_source_free (feed->source);
  g_free (feed->key);
  g_free (feed);
}

/* Hold the mutex. */
static Job *
obtain_job (Feed *feed)
{
  PstWorkerPool *self = feed->pool;
  Job *job = g_queue_pop_head (&self->spare);
  PstLoad *load = job ? job->load : pst_load_new (self->plan, self->encoding);

  if (!job)
    job = g_new (Job, 1);
  *job = (Job){ .feed = feed, .load = load };
  load->source = feed->key;
  return job;
}

static gboolean
has_room_for (const PstWorkerPool *self, gsize n_bytes)
{
  return self->on_the_way.length == 0
         || (self->on_the_way.length < self->n_workers * JOBS_PER_WORKER
             && self->n_bytes_on_the_way + n_bytes <= MAX_BYTES_ON_THE_WAY + 2 * self->batch_size);
}

/* Hold the mutex. */
static void
await_turn_and_room (PstWorkerPool *self, const Job *job)
{
  g_queue_push_tail (&self->waiting, job->feed);
  while (!self->closing
         && (g_queue_peek_head (&self->waiting) != job->feed
             || !has_room_for (self, job->load->batch->n_bytes)))
    g_cond_wait (&self->has_room, &self->mutex);
  g_queue_remove (&self->waiting, job->feed);
  g_cond_broadcast (&self->has_room);
}

/* FALSE if it is empty, and so not on its way. Hold the mutex. */
static gboolean
admit (PstWorkerPool *self, Job *job)
{
  const PstBatch *batch = job->load->batch;

  job->feed->n_left = job->progress.n_left;
  if (batch->records->len == 0 && batch->positions->len == 0 && !batch->warning && !batch->note)
    {
      g_queue_push_head (&self->spare, job);
      return FALSE;
    }
  /* Workers see to room before they read: the taker would wait for itself. */
  if (job->feed->thread)
    await_turn_and_room (self, job);
  job->number = self->n_admitted++;
  self->has_news |= batch->records->len > 0;
  self->n_bytes_on_the_way += batch->n_bytes;
  g_queue_push_tail (&self->on_the_way, job);
  return TRUE;
}

/* Such a source has given all that it can, and the others go on. */
static gboolean
is_held_back (const GError *error)
{
  return g_error_matches (error, PST_SOURCE_ERROR, PST_SOURCE_ERROR_HELD_BACK);
}

/* Hold the mutex. */
static void
end_feed (PstWorkerPool *self, Feed *feed)
{
  if (g_error_matches (feed->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_clear_error (&feed->error);
  if (feed->error && is_held_back (self->error))
    {
      g_prefix_error (&feed->error, "%s\n", self->error->message);
      g_clear_error (&self->error);
    }
  if (!self->error)
    self->error = g_steal_pointer (&feed->error);
  g_clear_error (&feed->error);
  self->n_reading--;
  g_cond_signal (&self->has_load);
}

/* Puts the next batch on its way, and returns its job unless it is empty. Hold the mutex, which is
 * let go meanwhile. */
static Job *
read_batch (PstWorkerPool *self, Feed *feed, gboolean *more)
{
  guint n_records =
      MIN (self->max_records, (guint) (BATCH_RECORDS * self->batch_size / BATCH_BYTES));
  Job *job = obtain_job (feed);

  g_mutex_unlock (&self->mutex);
  /* A thread reads once more when it is stopped, since a watch then names what it holds back. */
  *more = pst_source_read (feed->source, job->load->batch, n_records, self->batch_size,
                           self->stop_reading, &feed->error)
              == PST_READ_MORE
          && (feed->thread || !g_cancellable_is_cancelled (self->stop_reading));
  job->progress = pst_source_get_progress (feed->source);
  if (feed->error && !is_held_back (feed->error))
    g_cancellable_cancel (self->stop_reading);
  g_mutex_lock (&self->mutex);

  gboolean is_admitted = admit (self, job);

  if (!*more)
    end_feed (self, feed);
  return is_admitted ? job : NULL;
}

static gpointer
read_thread (gpointer data)
{
  Feed *feed = data;
  PstWorkerPool *self = feed->pool;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  for (gboolean more = TRUE; more;)
    {
      Job *job = read_batch (self, feed, &more);

      if (job)
        {
          g_queue_push_tail (&self->to_encode, job);
          g_cond_signal (&self->has_work);
        }
    }
  return NULL;
}

/* Every earlier job is with a worker already, so this never waits for good. Hold the mutex. */
static void
await_earlier_jobs (PstWorkerPool *self, const Job *job)
{
  while (self->n_rolled_up != job->number)
    g_cond_wait (&self->has_rolled_up, &self->mutex);
}

static void
await_turn_cb (gpointer data)
{
  const Job *job = data;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&job->feed->pool->mutex);

  await_earlier_jobs (job->feed->pool, job);
}

/* Hold the mutex, which is let go meanwhile. */
static void
encode (Worker *worker, Job *job)
{
  PstWorkerPool *self = worker->pool;
  PstLoad *load = job->load;
  PstRollupTurn turn = { self->rollup, await_turn_cb, job };
  g_autoptr (GError) error = NULL;
  G_GNUC_UNUSED g_auto (PstEnglish) english = pst_english_begin (); /* reasons are stored */

  g_mutex_unlock (&self->mutex);
  while (self->only && load->only->len < load->batch->records->len)
    g_ptr_array_add (load->only, (gpointer) self->only);
  if (!pst_record_loop_run (worker->loop, load, self->rollup ? &turn : NULL, &error))
    g_cancellable_cancel (self->stop_reading);
  g_mutex_lock (&self->mutex);

  if (!self->error)
    self->error = g_steal_pointer (&error);
  if (!self->rollup)
    return;
  await_earlier_jobs (self, job);
  self->n_rolled_up++;
  g_cond_broadcast (&self->has_rolled_up);
}

static Job *
take_turn_at_reading (PstWorkerPool *self)
{
  Feed *feed = g_steal_pointer (&self->unread);
  gboolean more;
  Job *job = read_batch (self, feed, &more);

  self->unread = more ? feed : NULL;
  g_cond_signal (&self->has_work);
  if (self->taker)
    g_cond_signal (&self->has_load);
  return job;
}

/* FALSE if there is nothing to do yet. Hold the mutex, which is let go meanwhile. */
static gboolean
work (Worker *worker)
{
  PstWorkerPool *self = worker->pool;
  gboolean reads = self->unread && has_room_for (self, self->batch_size);
  Job *job = reads ? take_turn_at_reading (self) : g_queue_pop_head (&self->to_encode);

  if (!job)
    return reads;
  encode (worker, job);
  job->encoded = TRUE;
  if (job == g_queue_peek_head (&self->on_the_way))
    g_cond_signal (&self->has_load);
  return TRUE;
}

static gpointer
work_thread (gpointer data)
{
  Worker *worker = data;
  PstWorkerPool *self = worker->pool;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  while (!self->closing)
    if (!work (worker))
      g_cond_wait (&self->has_work, &self->mutex);
  return NULL;
}

static void
cancelled_cb (GCancellable *cancellable, gpointer stop_reading)
{
  g_cancellable_cancel (stop_reading);
}

PstWorkerPool *
pst_worker_pool_new (const PstTarget *target, const PstTable *only, guint n_workers,
                     GCancellable *cancellable)
{
  PstWorkerPool *self = g_new0 (PstWorkerPool, 1);

  self->plan = pst_plan_ref (pst_target_get_plan (target));
  self->only = only;
  self->encoding = pst_target_get_kind (target)->encoding;
  self->batch_size = MAX (BATCH_BYTES, pst_target_get_kind (target)->batch_size);
  self->feeds = g_ptr_array_new_with_free_func (feed_free);
  self->stop_reading = g_cancellable_new ();
  if (g_set_object (&self->cancellable, cancellable))
    self->cancelled_id =
        g_cancellable_connect (cancellable, G_CALLBACK (cancelled_cb), self->stop_reading, NULL);
  g_mutex_init (&self->mutex);
  g_cond_init (&self->has_room);
  g_cond_init (&self->has_work);
  g_cond_init (&self->has_load);
  g_cond_init (&self->has_rolled_up);

  self->max_records = G_MAXUINT;
  self->n_workers = n_workers;
  self->workers = g_new0 (Worker, n_workers);
  return self;
}

void
pst_worker_pool_free (PstWorkerPool *self)
{
  g_cancellable_disconnect (self->cancellable, self->cancelled_id);
  g_cancellable_cancel (self->stop_reading);
  g_mutex_lock (&self->mutex);
  self->closing = TRUE;
  g_cond_broadcast (&self->has_room);
  g_cond_broadcast (&self->has_work);
  g_mutex_unlock (&self->mutex);

  for (guint i = 0; i < self->n_workers; i++)
    {
      g_clear_pointer (&self->workers[i].thread, g_thread_join);
      g_clear_pointer (&self->workers[i].loop, pst_record_loop_free);
    }
  g_free (self->workers);
  g_ptr_array_unref (self->feeds);

  g_clear_pointer (&self->rollup, pst_rollup_free);
  g_clear_pointer (&self->groups, pst_load_free);
  g_clear_pointer (&self->lent, job_free);
  g_queue_clear (&self->to_encode);
  g_queue_clear_full (&self->on_the_way, job_free);
  g_queue_clear_full (&self->spare, job_free);
  g_cond_clear (&self->has_room);
  g_cond_clear (&self->has_work);
  g_cond_clear (&self->has_load);
  g_cond_clear (&self->has_rolled_up);
  g_mutex_clear (&self->mutex);
  g_clear_error (&self->error);
  g_clear_object (&self->cancellable);
  g_object_unref (self->stop_reading);
  pst_plan_unref (self->plan);
  g_free (self);
}

void
pst_worker_pool_add_source (PstWorkerPool *self, PstSource *source, const char *key)
{
  Feed *feed = g_new0 (Feed, 1);

  feed->pool = self;
  feed->source = source;
  feed->key = g_strdup (key);
  feed->taken = pst_source_get_progress (source);
  feed->n_left = feed->taken.n_left;
  g_ptr_array_add (self->feeds, feed);
}

void
pst_worker_pool_roll_up (PstWorkerPool *self, const PstStream *stream, gboolean resumes)
{
  self->rollup = pst_rollup_new (
      pst_stream_find_summarizing_route (self->plan->streams->pdata[stream->index]));
  self->groups = pst_load_new (self->plan, self->encoding);
  self->groups->batch->stream = stream;
  self->has_news = !resumes;
}

void
pst_worker_pool_limit_records (PstWorkerPool *self, guint max_records)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  self->max_records = max_records;
}

void
pst_worker_pool_start (PstWorkerPool *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  self->n_reading = self->feeds->len;
  for (guint i = 0; i < self->feeds->len; i++)
    {
      Feed *feed = self->feeds->pdata[i];

      if (self->feeds->len == 1 && pst_source_is_local (feed->source))
        self->unread = feed;
      else
        feed->thread = g_thread_new ("read", read_thread, feed);
    }
  self->taker = self->unread && self->n_workers > 1 ? self->workers : NULL;
  for (Worker *worker = self->workers; worker < self->workers + self->n_workers; worker++)
    {
      *worker = (Worker){ self, pst_record_loop_new (self->plan, pst_null ()) };
      if (worker != self->taker)
        worker->thread = g_thread_new ("transform", work_thread, worker);
    }
}

void
pst_worker_pool_stop (PstWorkerPool *self)
{
  g_cancellable_cancel (self->stop_reading);
}

static gboolean
has_ended (const PstWorkerPool *self)
{
  return self->n_reading == 0 && self->on_the_way.length == 0;
}

static void
take_back (PstWorkerPool *self, Job *job)
{
  self->n_bytes_on_the_way -= job->load->batch->n_bytes;
  if (pst_load_get_size (job->load) > MAX_REUSED_SIZE + 2 * self->batch_size)
    job_free (job);
  else
    g_queue_push_head (&self->spare, job);
  g_cond_broadcast (&self->has_room);
  if (self->unread)
    g_cond_signal (&self->has_work);
}

/* FALSE at the deadline. */
static gboolean
work_or_wait (PstWorkerPool *self, gint64 deadline)
{
  return (self->taker && g_get_monotonic_time () < deadline && work (self->taker))
         || g_cond_wait_until (&self->has_load, &self->mutex, deadline);
}

PstLoad *
pst_worker_pool_take (PstWorkerPool *self, gint64 deadline)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  Job *job;

  if (self->lent)
    take_back (self, g_steal_pointer (&self->lent));

  while (!(job = g_queue_peek_head (&self->on_the_way)) || !job->encoded)
    if (has_ended (self) || !work_or_wait (self, deadline))
      return NULL;

  self->lent = g_queue_pop_head (&self->on_the_way);
  job->feed->taken = job->progress;
  return job->load;
}

gboolean
pst_worker_pool_has_ended (PstWorkerPool *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  return has_ended (self);
}

double
pst_worker_pool_get_fraction (const PstWorkerPool *self)
{
  guint64 done = 0;
  guint64 total = 0;

  for (guint i = 0; i < self->feeds->len; i++)
    {
      const Feed *feed = self->feeds->pdata[i];

      done += feed->taken.done;
      total += feed->taken.total;
    }
  return done < total ? (double) done / (double) total : 1;
}

gint64
pst_worker_pool_count_left (PstWorkerPool *self, PstUnit unit)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  gint64 n_left = -1;

  for (guint i = 0; i < self->feeds->len; i++)
    {
      const Feed *feed = self->feeds->pdata[i];

      if (feed->taken.unit == unit)
        n_left = MAX (n_left, 0) + (gint64) feed->n_left;
    }
  return n_left;
}

gboolean
pst_worker_pool_finish (PstWorkerPool *self, GArray *notices, GError **error)
{
  for (guint i = 0; i < self->n_workers; i++)
    pst_record_loop_take_notices (self->workers[i].loop, notices);
  if (!self->error)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}

PstLoad *
pst_worker_pool_take_groups (PstWorkerPool *self, GError **error)
{
  PstLoad *load = self->groups;

  if (!load || !self->has_news || g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return NULL;
  pst_load_clear (load);
  return pst_record_loop_add_groups (self->workers[0].loop, load, self->rollup, self->batch_size,
                                     error)
                 && load->n_encoded > 0
             ? load
             : NULL;
}
