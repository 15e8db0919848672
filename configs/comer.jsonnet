// The hierarchical generator on MultiWOZ 2.1.
(import 'generator.libsonnet') + (import 'multiwoz.libsonnet') + {
  // Half of DistilBERT halves the cost of the frozen vectors, in training and in each live turn.
  model+: { encoder_layers: 3, settings+: { dropout: 0.05, heads: 4, foresight: true } },
  validation_dataset_reader+: { max_instances: 200 },
  trainer+: { num_epochs: 3 },
}
