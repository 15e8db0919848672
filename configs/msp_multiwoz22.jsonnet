// The paper's MSP-B on MultiWOZ 2.2. The path is its folder, or a zip of it, with train/ and dev/ inside.
(import 'msp.jsonnet') + {
  train_data_path: 'data/MultiWOZ_2.2',
  validation_data_path: self.train_data_path,
}
