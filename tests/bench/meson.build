if get_option('designer')
  executable('bench-keystroke', 'keystroke.c', dependencies: designer_dep)
endif
