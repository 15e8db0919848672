// Table 3: mentioned slot pools.
(import '../comparison.libsonnet') + {
  model+: { settings+: { strategy: 'msp' } },
}
