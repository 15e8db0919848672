// The fast recipe for a few hundred dialogues of your own. The schema is inferred from their labels.
(import 'fast.libsonnet') + {
  train_data_path: 'train.jsonl',
  validation_data_path: 'dev.jsonl',
  data_loader+: {
    batch_tokens: 400,
    augmentation: { new_values: 0.3, second_thoughts: 0.1, asides: 0.05 },
  },
  trainer+: { num_epochs: 10, patience: 5 },
}
