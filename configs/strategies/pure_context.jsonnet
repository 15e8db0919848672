// Table 3: no pool; every slot is predicted afresh from the context.
(import '../comparison.libsonnet') + {
  model+: { settings+: { strategy: 'pure_context' } },
}
