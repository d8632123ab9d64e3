engine_sources += files(
  'catalog.c',
)
