// The paper's MSP-B on WOZ 2.0. Its upper layers are taught in a quarter of the paper's epochs, so that a CPU can train it.
(import 'paper.libsonnet') + (import 'woz.libsonnet') + (import 'last_epoch.libsonnet') + {
  model+: { frozen_layers: 4, recipe: { rehearsal: 1 }, settings+: { reread_bonus: 4 } },
  data_loader+: { batch_size: 2 },
  trainer+: {
    num_epochs: 5,
    optimizer+: { lr: 5e-5, parameter_groups: [[['type_of_hit', 'category', 'edges'], { lr: 5e-4 }]] },
    learning_rate_scheduler+: { share: 0.05 },
  },
}
