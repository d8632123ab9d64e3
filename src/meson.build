# In layer order: a folder includes only those listed before it (docs/architecture.md).
engine_layers = [
  'base', 'value', 'plan', 'format', 'transform', 'language', 'connect', 'source', 'target',
  'pipeline', 'runner', 'preview', 'convert', 'assist', 'testing', 'deploy',
]

src_include = include_directories('.', '../include')
engine_sources = []
engine_deps = [
  dependency('gio-2.0', version: '>= ' + glib_floor),
  cc.find_library('m', required: false),
]

foreach layer : engine_layers
  subdir(layer)
endforeach

engine = static_library('penstock-engine', engine_sources,
  include_directories: src_include,
  dependencies: engine_deps,
)
engine_dep = declare_dependency(
  link_with: engine,
  include_directories: src_include,
  dependencies: engine_deps,
)

subdir('cli')
if get_option('designer')
  subdir('designer')
endif
