// The fast recipe on MultiWOZ 2.1, with simulated dialogues for the user's acts: the bundled tracker's first stage.
(import 'fast.libsonnet') + (import 'multiwoz.libsonnet') + {
  data_loader+: {
    augmentation: { new_values: 0.1, second_thoughts: 0.08, asides: 0.03, short_endings: 0.7 },
    // Seed 1000 is kept for training, and never evaluated.
    extra_reader: { type: 'simulated_dialogues', dialogues: 3000, seed: 1000 },
    extra_data_path: 'oracle_rule',
    extra_per_epoch: 750,
  },
  trainer+: { num_epochs: 4, patience: 3 },
}
