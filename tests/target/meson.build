engine_tests += files(
  'test-chunks.c',
  'test-sqlite-cell.c',
)
