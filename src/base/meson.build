engine_sources += files(
  'messages.c',
  'sandbox.c',
)
