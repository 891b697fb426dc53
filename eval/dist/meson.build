dist_sources = files(
  'bins.c',
  'combine.c',
  'compound.c',
  'dist.c',
  'draft.c',
  'ends.c',
  'figure.c',
  'forecast.c',
  'keep.c',
  'keep_faces.c',
  'keep_lowest.c',
  'ledger.c',
  'mix.c',
  'mixer.c',
  'natural.c',
  'order.c',
  'pairs.c',
  'policy.c',
  'polynomial.c',
  'pool.c',
  'random.c',
  'recurrence.c',
  'reveal.c',
  'sum.c',
  'total.c',
  'vector.c',
  'weights.c',
)

subdir('chain')
dist_sources += chain_sources

dist_needs = [support, gmp]
dist = declare_dependency(
  link_with: static_library('distributions', dist_sources, dependencies: dist_needs),
  dependencies: dist_needs,
)
