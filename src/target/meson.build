engine_sources += files(
  'disk.c',
  'failure-row.c',
  'folder-target.c',
  'jsonl-rows.c',
  'load.c',
  'manifest.c',
  'names.c',
  'sqlite-cell.c',
  'sqlite-database.c',
  'sqlite-target.c',
  'sqlite-types.c',
  'target.c',
)
engine_deps += [dependency('json-glib-1.0'), dependency('sqlite3', version: '>= 3.37')]
