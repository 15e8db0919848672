// Table 4, row 1: span heads only, over the latest 128 tokens.
(import '../comparison.libsonnet') + {
  model+: { settings+: { strategy: 'pure_context', categorical_heads: false, window: 128 } },
}
