// Table 4, row 4: a pool that holds the slot's own last value.
(import '../comparison.libsonnet') + {
  model+: { settings+: { pool_size: 1 } },
}
