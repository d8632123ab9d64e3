engine_sources += files(
  'messages.c',
  'private-file.c',
  'sandbox.c',
)
