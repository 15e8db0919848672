// The one budget at which strategies and ablations are compared: the fast recipe, two epochs.
// For the paper's own budget, import 'paper.libsonnet' here and drop num_epochs.
(import 'fast.libsonnet') + (import 'multiwoz.libsonnet') + {
  // Only the models with a pool could learn from their own states, so none does.
  model+: { recipe+: { own_states: 0, late_starts: 0 } },
  trainer+: { num_epochs: 2 },
}
