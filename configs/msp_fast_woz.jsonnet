// The fast recipe on WOZ 2.0.
(import 'own_domain.jsonnet') + (import 'woz.libsonnet')
