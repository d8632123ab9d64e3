engine_sources += files(
  'batch.c',
  'deadline.c',
  'file-choice.c',
  'file-source.c',
  'local-source.c',
  'name-pattern.c',
  'sample-reader.c',
  'sample-writer.c',
  'sample.c',
  'sampler.c',
  'secrets.c',
  'source.c',
)

engine_deps += [
  dependency('gio-unix-2.0'),
  dependency('libsecret-1'),
  dependency('libsoup-3.0'),
  dependency('rdkafka'),
]
