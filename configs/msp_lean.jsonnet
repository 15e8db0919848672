// The bundled tracker's third stage: the result of msp_narrow.jsonnet, with fewer attention heads, trained on.
(import 'msp_narrow.jsonnet') + {
  model+: { encoder: 'runs/lean' },
  data_loader+: {
    augmentation+: { references: 0.4, offers: 0.06, second_thoughts: 0.06, contrasts: 0.05, new_values: 0.2, drills: 0.35 },
  },
  trainer+: {
    num_epochs: 2,
    optimizer+: { lr: 4e-4, parameter_groups: [[['encoder'], { lr: 1.7e-4 }]] },
  },
}
