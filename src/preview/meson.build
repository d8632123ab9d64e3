engine_sources += files(
  'decoded.c',
  'display.c',
  'preview.c',
  'preview-record.c',
  'record-text.c',
  'report-json.c',
  'report-text.c',
)
