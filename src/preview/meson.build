engine_sources += files(
  'decoded.c',
  'display.c',
  'preview-record.c',
  'preview.c',
  'record-text.c',
  'report-json.c',
  'report-text.c',
)
