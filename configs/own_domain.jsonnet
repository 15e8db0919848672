// For a few hundred dialogues of your own. It starts from the bundled tracker, and infers the schema from the labels.
(import 'fast.libsonnet') + {
  train_data_path: 'train.jsonl',
  validation_data_path: 'dev.jsonl',
  model+: { encoder: 'bundled', dropout: 0.1, recipe+: { own_states: 0.3, masked_tokens: 0.05 } },
  data_loader+: {
    batch_tokens: 400,
    augmentation: { new_values: 0.6, offers: 0.05, second_thoughts: 0.1, asides: 0.05, careless_typing: 0.05 },
  },
  // No patience: validation swings until the rate has fallen, and the last epochs are usually the best.
  trainer+: { num_epochs: 15 },
}
