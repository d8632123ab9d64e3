engine_sources += files(
  'completion.c',
  'cursor-place.c',
  'field-writing.c',
  'fields.c',
  'hints.c',
  'new-column.c',
  'quick-fix.c',
  'starter-probe.c',
  'starter-text.c',
  'starter.c',
  'tokens.c',
)
