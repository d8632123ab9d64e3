engine_sources += files(
  'decompressor.c',
  'delimited-framing.c',
  'delimited-scanner.c',
  'delimited.c',
  'format.c',
  'input.c',
  'json-framing.c',
  'json-parser.c',
  'json-scalars.c',
  'json.c',
  'record.c',
)
