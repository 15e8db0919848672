// The hierarchical generator on WOZ 2.0.
(import 'generator.libsonnet') + (import 'woz.libsonnet') + {
  trainer+: {
    num_epochs: 12,
    callbacks+: [{ type: 'should_validate_callback', validation_start: 10 }],
  },
}
