// The fast recipe: a small turn-causal encoder with shared, attentive heads. It names no data.
(import 'base.libsonnet') + {
  model: {
    type: 'msp',
    encoder: 'sentence-transformers/all-MiniLM-L6-v2',
    heads: 'attentive',
    local_layers: 3,
    frozen_layers: 1,
    dropout: 0.0,
    settings: { encoding: 'turn_causal', window: 512 },
    recipe: {
      all_answers: true,
      rehearsal: 0.15,
      masked_tokens: 0.03,
      pool_noise: 0.06,
      own_states: 0.5,
      late_starts: 0.04,
    },
    loss_weights: { gate: 0.6, mention: 0.2, hit: 0.3, acts: 0.15 },
  },
  data_loader+: { batch_tokens: 1000 },
  trainer+: {
    optimizer: {
      type: 'fused_adamw',
      lr: 7e-4,
      betas: [0.9, 0.98],
      weight_decay: 0.01,
      parameter_groups: [[['encoder'], { lr: 2e-4 }]],
    },
    learning_rate_scheduler: { type: 'warm_up_share', share: 0.04 },
  },
}
