# No value is at its default, but for the external database, which would hide the bundled one's.
domain: apps.example.com
publicScheme: https
publicPort: 8443
clusterDomain: cluster.example
replicas: 3
namespaces: [default, kube-public]
allow: {privileged: true, hostPath: true, hostNamespaces: true}
config:
  autoscaler: {stable-window: 2m, enable-scale-to-zero: false, max-scale-down-rate: 1.5}
  defaults: {max-revision-timeout-seconds: 2000000000}
  rollout: {canary-steps: "10,50"}
image:
  registry: registry.example.com/platform
  tag: "1.10"
  pullPolicy: Always
  pullSecrets: [{name: registry}]
tokens: {existingSecret: own-tokens, accessSecret: own-access}
podAnnotations: {example.com/owner: platform, example.com/shift: day}
podLabels: {team: platform}
nodeSelector: {pool: system}
tolerations: [{key: system, operator: Exists}]
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms: [{matchExpressions: [{key: spot, operator: DoesNotExist}]}]
topologySpreadConstraints: [{topologyKey: rack, maxSkew: 2, whenUnsatisfiable: ScheduleAnyway}]
priorityClassName: system-cluster-critical
env: [{name: TZ, value: UTC}]
podSecurityContext: {runAsUser: 1000}
activator:
  replicas: 5
  podAnnotations: {example.com/shift: night}
  nodeSelector: {pool: edge}
  settings: {sluice.activator.access-log: true, sluice.activator.max-connections: 1000000}
  stopDelaySeconds: 90
  stopTimeoutSeconds: 600
  service:
    type: LoadBalancer
    annotations: {example.com/scheme: internal}
    appProtocol: kubernetes.io/h2c
    spec: {externalTrafficPolicy: Local}
  tls: {secretName: apps-tls}
  ingress: {enabled: true, className: edge, annotations: {example.com/buffering: "off"}, tlsSecretName: apps-tls}
  httpRoute: {enabled: true, parentRefs: [{name: edge}]}
autoscaler:
  resources: {limits: {memory: 2Gi}}
rollout:
  env: [{name: TZ, value: CET}]
gateway:
  terminationGracePeriodSeconds: 630
  service: {type: NodePort}
  tls: {secretName: admin-tls}
  ingress: {enabled: true, hosts: [sluice.example.com], tlsSecretName: admin-tls}
  httpRoute: {enabled: true, parentRefs: [{name: office}], hosts: [sluice.example.com]}
postgres:
  existingSecret: own-password
  podAnnotations: {example.com/backup: daily}
  podLabels: {team: data}
  storage: {size: 20Gi, className: fast}
networkPolicy:
  publicFrom: [{ipBlock: {cidr: 10.0.0.0/8}}]
  adminFrom: [{namespaceSelector: {matchLabels: {team: platform}}}]
  internalFrom: [{namespaceSelector: {matchLabels: {team: shop}}}]
  metricsFrom: [{namespaceSelector: {matchLabels: {team: monitoring}}}]
monitoring:
  serviceMonitor: {enabled: true, labels: {release: prometheus}, interval: 15s}
  alerts: {enabled: true, labels: {release: prometheus}}
  dashboard: {enabled: true}
test: {namespace: kube-public}
