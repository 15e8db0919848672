// What every config shares. docs/training.md describes each setting.
{
  random_seed: 13370,
  numpy_seed: 1337,
  pytorch_seed: 133,
  dataset_reader: { type: 'dialogues', split: 'train' },
  validation_dataset_reader: { type: 'dialogues', split: 'validation' },
  // Validation data only tells an inferred schema which slots take new values.
  datasets_for_vocab_creation: ['train', 'validation'],
  vocabulary: { type: 'inventory', schema: null },
  data_loader: { type: 'dialogues', shuffle: true },
  validation_data_loader: { type: 'dialogues', batch_size: 16 },
  trainer: {
    // No cuda_device: AllenNLP then takes the GPU if there is one.
    validation_metric: '+joint_goal_accuracy',
    grad_norm: 1.0,
    run_confidence_checks: false,
    checkpointer: { keep_most_recent_by_count: 1, save_every_num_batches: 500 },
    callbacks: [{ type: 'save_tracker' }],
  },
  include_in_archive: ['tracker'],
}
