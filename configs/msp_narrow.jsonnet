// The bundled tracker's second stage: the result of msp_fast.jsonnet, with half its feed-forward units, trained on.
(import 'msp_fast.jsonnet') + {
  model+: {
    encoder: 'runs/narrow',
    dropout: 0.1,
    settings+: { weigh_values: true, dontcare_penalty: 0.8 },
    recipe+: { own_states: 0.3, masked_tokens: 0.04, late_starts: 0.07, doubt: 0.3 },
  },
  data_loader+: {
    batch_tokens: 1500,
    augmentation+: {
      run_together: 0.03,
      references: 0.3,
      offers: 0.13,
      second_thoughts: 0.09,
      new_values: 0.18,
      careless_typing: 0.09,
    },
    extra_per_epoch: 500,
  },
  trainer+: {
    num_epochs: 4,
    optimizer+: { lr: 5e-4, parameter_groups: [[['encoder'], { lr: 2e-4 }]] },
  },
}
