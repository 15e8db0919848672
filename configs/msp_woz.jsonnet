// The paper's MSP-B on WOZ 2.0.
(import 'paper.libsonnet') + (import 'woz.libsonnet')
