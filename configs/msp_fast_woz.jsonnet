// The fast recipe on WOZ 2.0, from the pretrained encoder alone.
(import 'own_domain.jsonnet') + (import 'woz.libsonnet') + {
  model+: { encoder: (import 'fast.libsonnet').model.encoder },
}
