// The paper's MSP-B on MultiWOZ 2.1.
(import 'paper.libsonnet') + (import 'multiwoz.libsonnet')
