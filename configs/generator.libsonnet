// The hierarchical generator, with settings that learn fast on a CPU. It names no data.
(import 'base.libsonnet') + {
  model: {
    type: 'comer',
    encoder: 'distilbert/distilbert-base-uncased',
    settings: { hidden_size: 256, dropout: 0.15, copying: true },
  },
  data_loader+: { batch_size: 5 },
  trainer+: {
    optimizer: { type: 'fused_adamw', lr: 1.5e-3, betas: [0.9, 0.98], weight_decay: 0.05 },
    learning_rate_scheduler: { type: 'warm_up_share', share: 0.03 },
  },
}
