// A first training run, on the pizza orders in examples/.
(import 'own_domain.jsonnet') + {
  train_data_path: 'examples/pizza/train.jsonl',
  validation_data_path: 'examples/pizza/dev.jsonl',
  data_loader+: { batch_tokens: 250 },
  trainer+: { num_epochs: 5 },
}
