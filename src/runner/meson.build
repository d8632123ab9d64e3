engine_sources += files(
  'attempt.c',
  'error-topics.c',
  'membership.c',
  'positions.c',
  'replay.c',
  'report.c',
  'reset.c',
  'run-group.c',
  'run-tables.c',
  'run.c',
  'summary.c',
  'worker-pool.c',
)
