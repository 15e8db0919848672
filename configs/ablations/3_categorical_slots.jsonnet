// Table 4, row 3: categorical heads too. This is the pure-context strategy.
(import '../comparison.libsonnet') + {
  model+: { settings+: { strategy: 'pure_context' } },
}
