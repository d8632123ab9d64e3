engine_sources += files(
  'connecting.c',
  'pipeline.c',
)
