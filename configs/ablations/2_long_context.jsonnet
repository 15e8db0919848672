// Table 4, row 2: the latest 512 tokens.
(import '../comparison.libsonnet') + {
  model+: { settings+: { strategy: 'pure_context', categorical_heads: false } },
}
