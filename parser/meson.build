grammar = custom_target(
  'grammar',
  input: 'grammar.y',
  output: ['grammar.c', 'grammar.h'],
  command: [find_program('bison'), '-Wall', '--defines=@OUTPUT1@', '-o', '@OUTPUT0@', '@INPUT@'],
)

parser = declare_dependency(
  link_with: static_library(
    'parser',
    grammar,
    files(
      'build.c',
      'call.c',
      'expression.c',
      'feed.c',
      'names.c',
      'parse.c',
      'phrase.c',
      'reading.c',
      'signature.c',
      'spelling.c',
      'statement.c',
      'use.c',
      'mistakes/correction.c',
      'mistakes/plain.c',
    ),
    dependencies: lexer,
  ),
  dependencies: lexer,
)
