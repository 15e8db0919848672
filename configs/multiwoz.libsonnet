// MultiWOZ 2.1 and its schema, to add to a recipe.
{
  train_data_path: 'multiwoz21',
  validation_data_path: 'multiwoz21',
  vocabulary+: { schema: 'multiwoz' },
}
