engine_tests += files(
  'test-lat.c',
)
