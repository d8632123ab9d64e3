engine_sources += files(
  'arena.c',
  'arithmetic.c',
  'datetime.c',
  'number.c',
  'text.c',
  'value.c',
  'zone.c',
)
engine_sources += files(
  'bind.c',
  'bind-geometry.c',
  'bind-list.c',
  'bind-number.c',
  'bind-time.c',
  'type.c',
)
