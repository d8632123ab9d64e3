engine_sources += files(
  'decompressor.c',
  'format.c',
  'input.c',
  'json-framing.c',
  'json-parser.c',
  'json-scalars.c',
  'json.c',
  'record.c',
)
