engine_tests += files(
  'test-sqlite-cell.c',
)
