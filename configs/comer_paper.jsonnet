// The hierarchical generator with the report's settings. It gives no sizes or rates of dropout, so those are COMER's.
(import 'base.libsonnet') + (import 'multiwoz.libsonnet') + {
  model: {
    type: 'comer',
    encoder: 'distilbert/distilbert-base-uncased',
    settings: { hidden_size: 512, dropout: 0.5, copying: false },
  },
  // Nine dialogues are about the report's 64 turns.
  data_loader+: { batch_size: 9 },
  trainer+: {
    num_epochs: 1,
    // The report uses weight decay, but does not say how much.
    optimizer: { type: 'fused_adamw', lr: 5e-5, weight_decay: 0.01 },
  },
}
