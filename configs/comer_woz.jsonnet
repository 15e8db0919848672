// The hierarchical generator on WOZ 2.0.
(import 'generator.libsonnet') + (import 'woz.libsonnet') + {
  trainer+: { num_epochs: 10 },
}
