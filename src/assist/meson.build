engine_sources += files(
  'completion.c',
  'fields.c',
  'hints.c',
  'new-column.c',
  'starter-check.c',
  'starter-delimited.c',
  'starter-header.c',
  'starter-probe.c',
  'starter.c',
  'time-hints.c',
  'vendor-hints.c',
)
