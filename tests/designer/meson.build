executable('show-preview', 'show-preview.c', dependencies: designer_dep)
