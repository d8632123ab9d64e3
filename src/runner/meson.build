engine_sources += files(
  'conveyor.c',
  'run.c',
  'summary.c',
)
