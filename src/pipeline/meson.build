engine_sources += files(
  'connecting.c',
  'discovery.c',
  'pipeline.c',
)
