eval_sources = files(
  'blend.c',
  'dice_arithmetic.c',
  'die.c',
  'faces.c',
  'lattice.c',
  'number.c',
  'operators.c',
  'pools.c',
  'sequences.c',
  'statistics.c',
  'value.c',
  'write.c',
)
eval_needs = [dist, support]
eval = declare_dependency(
  link_with: static_library('eval', eval_sources, dependencies: eval_needs),
  dependencies: eval_needs,
)
