// The paper's MSP-B on WOZ 2.0. A higher rate and fewer epochs than the paper's let a CPU train it.
(import 'paper.libsonnet') + (import 'woz.libsonnet') + {
  data_loader+: { batch_size: 2 },
  trainer+: { num_epochs: 6, optimizer+: { lr: 4e-5 } },
}
