// The hierarchical generator on MultiWOZ 2.1.
(import 'generator.libsonnet') + (import 'multiwoz.libsonnet') + {
  validation_dataset_reader+: { max_instances: 200 },
  trainer+: { num_epochs: 4 },
}
