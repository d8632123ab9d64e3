engine_sources += files(
  'arena.c',
  'arithmetic.c',
  'datetime.c',
  'number.c',
  'text.c',
  'value.c',
  'zone.c',
)
