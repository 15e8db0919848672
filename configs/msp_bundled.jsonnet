// The tracker that ships in the package: the result of msp_lean.jsonnet, after one short pass that is rich in drills.
// convlab_msp/bundled/MODEL_CARD.md has the commands.
(import 'msp_lean.jsonnet') + {
  model+: { encoder: 'runs/third/model.tar.gz' },
  data_loader+: {
    per_epoch: 4500,
    augmentation+: { drills: 1, other_words: 0.1, references: 0.25, offers: 0.03, second_thoughts: 0.03 },
    extra_per_epoch: 400,
  },
  trainer+: {
    num_epochs: 1,
    optimizer+: { lr: 2e-4, parameter_groups: [[['encoder'], { lr: 9e-5 }]] },
  },
}
