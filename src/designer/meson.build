designer_sources = files(
  'application.c',
  'column-header.c',
  'deploy-dialog.c',
  'deployer.c',
  'document.c',
  'editor.c',
  'grid-columns.c',
  'grid-input.c',
  'grid-line.c',
  'grid-model.c',
  'grid.c',
  'highlighting.c',
  'inspector.c',
  'job.c',
  'panel.c',
  'present.c',
  'previewer.c',
  'problems.c',
  'prompts.c',
  'record-list.c',
  'record-row.c',
  'row-count.c',
  'sampler.c',
  'session-selection.c',
  'session-text.c',
  'session.c',
  'source-summary.c',
  'status-bar.c',
  'table-model.c',
  'table-tabs.c',
  'table-view.c',
  'window-files.c',
  'window-sampling.c',
  'window.c',
)

designer_deps = [
  engine_dep,
  dependency('gtk4', version: '>= 4.8'),
  dependency('libadwaita-1', version: '>= 1.2'),
  dependency('gtksourceview-5', version: '>= 5.6'),
]
designer_args = [
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
]

designer_resources = import('gnome').compile_resources('resources',
  meson.project_source_root() / 'ui' / 'penstock.gresource.xml',
  source_dir: [meson.project_source_root(), meson.project_source_root() / 'data'],
  c_name: 'pst',
)

designer_dep = declare_dependency(
  link_whole: static_library('penstock-designer', designer_sources, designer_resources,
    c_args: designer_args,
    dependencies: designer_deps,
  ),
  compile_args: designer_args,
  dependencies: designer_deps,
)

penstock_designer = executable('penstock-designer', 'main.c', dependencies: designer_dep)
