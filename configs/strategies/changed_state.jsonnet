// Table 3: no pool; a slot keeps its value unless this turn changes it.
(import '../comparison.libsonnet') + {
  model+: { settings+: { strategy: 'changed_state' } },
}
