// Table 3: pure context, with the last state written out beside the turn.
(import '../comparison.libsonnet') + {
  model+: { settings+: { strategy: 'full_state' } },
}
