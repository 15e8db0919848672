// Keeps the last epoch, by which the rate has fallen to nothing, and so spends no time on validation.
{
  validation_data_path: null,
  datasets_for_vocab_creation: ['train'],
  trainer+: { patience: null },
}
