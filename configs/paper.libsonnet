// The paper's MSP-B and its settings. It names no data.
(import 'base.libsonnet') + {
  model: {
    type: 'msp',
    encoder: 'google-bert/bert-base-uncased',
    heads: 'paper',
    settings: { encoding: 'history', window: 512, pool_size: 4 },
    loss_weights: { gate: 0.6, mention: 0.2, hit: 0.2 },
  },
  // The paper gives no batch size. Each turn is a row here, so one dialogue is about seven.
  data_loader+: { batch_size: 1 },
  trainer+: {
    num_epochs: 20,
    patience: 5,
    // Without weight decay this is Adam.
    optimizer: { type: 'fused_adamw', lr: 1e-5, weight_decay: 0 },
    learning_rate_scheduler: { type: 'warm_up_share', share: 0.1 },
  },
}
