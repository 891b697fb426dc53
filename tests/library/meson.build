library_page = executable(
  'library_page',
  'library_page.c',
  dependencies: [eval, stdlib],
  build_by_default: false,
)
page = meson.project_source_root() / 'docs/library.md'
shell = find_program('sh')

run_target('library-page', command: [shell, '-c', '"$0" >"$1"', library_page, page])
test(
  'library page is current',
  shell,
  args: ['-c', '"$0" | diff -u "$1" -', library_page, page],
)
