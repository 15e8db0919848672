// The one budget at which strategies and ablations are compared: the fast recipe's upper two layers, for two epochs.
// For the paper's own budget, import 'paper.libsonnet' here and drop the settings below.
(import 'fast.libsonnet') + (import 'multiwoz.libsonnet') + (import 'last_epoch.libsonnet') + {
  // Only the models with a pool could learn from their own states, so none does.
  model+: { frozen_layers: 4, recipe+: { own_states: 0, late_starts: 0, masked_tokens: 0 } },
  data_loader+: { augmentation: { short_endings: 0.7 } },
  trainer+: { num_epochs: 2 },
}
