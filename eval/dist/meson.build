dist_sources = files(
  'ledger.c',
  'natural.c',
  'policy.c',
  'weights.c',
)

dist_needs = [support, gmp]
dist = declare_dependency(
  link_with: static_library('distributions', dist_sources, dependencies: dist_needs),
  dependencies: dist_needs,
)
