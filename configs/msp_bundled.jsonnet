// The bundled tracker's last stage: the result of msp_lean.jsonnet, trained on mostly drills.
// convlab_msp/bundled/MODEL_CARD.md has the commands, which end by averaging the two.
(import 'msp_lean.jsonnet') + (import 'last_epoch.libsonnet') + {
  model+: { encoder: 'runs/third/model.tar.gz' },
  data_loader+: {
    per_epoch: 2400,
    augmentation+: { drills: 3, other_words: 0.05, references: 0.25, offers: 0.03, second_thoughts: 0.03 },
    extra_per_epoch: 250,
  },
  trainer+: {
    num_epochs: 2,
    patience: null,
    optimizer+: { lr: 2.5e-4, parameter_groups: [[['encoder'], { lr: 1.3e-4 }]] },
  },
}
