// The paper's MSP-L on MultiWOZ 2.1.
(import 'msp.jsonnet') + { model+: { encoder: 'google-bert/bert-large-cased' } }
