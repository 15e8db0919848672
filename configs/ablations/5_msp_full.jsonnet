// Table 4, row 5: relevant slots' values too. This is the MSP strategy.
(import '../comparison.libsonnet') + {
  model+: { settings+: { pool_size: 4 } },
}
