engine_tests += files(
  'test-preview.c',
)
