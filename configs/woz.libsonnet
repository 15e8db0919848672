// WOZ 2.0, to add to a recipe. Its schema is inferred.
{
  train_data_path: 'woz',
  validation_data_path: 'woz',
}
