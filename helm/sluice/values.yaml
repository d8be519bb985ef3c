# A service is at NAME.NAMESPACE.DOMAIN.
domain: example.com
# The scheme and port in a service's URL. By default https if this chart ends TLS, and the scheme's own port.
publicScheme: ""
publicPort: null
clusterDomain: cluster.local

# Of each of the four services. There are two activators at least, unless activator.replicas says otherwise.
replicas: 1

# Where services may live. These namespaces must exist. Empty: everywhere but kube-system and Sluice's own.
namespaces: []

# What a manifest may ask of a node. Each lets whoever can deploy take that node over.
allow:
  privileged: false
  hostPath: false
  hostNamespaces: false

# Cluster-wide defaults, by Knative's ConfigMap (without `config-`) and key. For example:
#   autoscaler:
#     stable-window: 2m
config: {}

knative:
  # Serves Knative's Kubernetes API, except while Knative itself is installed.
  enabled: true
  # Creates knative-serving/config-autoscaler, which KServe needs. That namespace must exist.
  kserveConfigMap: false

# Images are REGISTRY/sluice-SERVICE:TAG.
image:
  registry: dev.local
  # By default the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

tokens:
  # A Secret with the keys admin, service, activator and metrics. If empty, sluice-tokens is generated.
  existingSecret: ""
  # A Secret whose key tokens.yaml lists further API tokens. It may be made, changed and deleted at any time.
  accessSecret: sluice-access

# For the pods of all four services. Each service takes these keys too, and its own win.
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
# By default over nodes and zones, where possible.
topologySpreadConstraints: []
priorityClassName: ""
env: []
podSecurityContext:
  runAsUser: 65532
  runAsGroup: 65532

# Each service also takes `replicas`, and `settings`: its own settings by their full names, none of them secret.
activator:
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 1Gi}
  # A stopping activator serves on for this long. Keep it above the time that your load balancer takes to drop it.
  stopDelaySeconds: 30
  # Then it has this long to finish its requests.
  stopTimeoutSeconds: 300
  service:
    type: ClusterIP
    annotations: {}
    # Of the cleartext port. Some proxies need kubernetes.io/h2c to pass gRPC on.
    appProtocol: ""
    # Further fields of the Service's spec, such as externalTrafficPolicy.
    spec: {}
  tls:
    # A kubernetes.io/tls Secret. It adds port 443.
    secretName: ""
  ingress:
    enabled: false
    className: ""
    annotations: {}
    # By default *.NAMESPACE.DOMAIN for each of `namespaces`. With none of those, every host that has no other rule.
    hosts: []
    tlsSecretName: ""
  httpRoute:
    enabled: false
    parentRefs: []
    # By default *.DOMAIN.
    hosts: []

autoscaler:
  resources:
    requests: {cpu: 100m, memory: 384Mi}
    limits: {memory: 768Mi}

rollout:
  resources:
    requests: {cpu: 100m, memory: 384Mi}
    limits: {memory: 768Mi}

gateway:
  resources:
    requests: {cpu: 100m, memory: 384Mi}
    limits: {memory: 768Mi}
  # A stopping gateway waits for evicted pods that it holds back. Keep it above your longest request timeout.
  terminationGracePeriodSeconds: 330
  service:
    type: ClusterIP
    annotations: {}
    spec: {}
  tls:
    # A kubernetes.io/tls Secret. The admin door is then on port 443, in place of 80.
    secretName: ""
  ingress:
    enabled: false
    className: ""
    annotations: {}
    hosts: []
    tlsSecretName: ""
  httpRoute:
    enabled: false
    parentRefs: []
    hosts: []

postgres:
  external:
    # A Secret that names your own database. With it, none is bundled and the rest of `postgres` has no effect.
    secretName: ""
    # Its keys. The URL is jdbc:postgresql://HOST:PORT/DATABASE.
    urlKey: url
    usernameKey: username
    passwordKey: password
  # With its registry, since CRI-O refuses a name that could be in several.
  image: docker.io/library/postgres:17
  # A Secret with the key password. If empty, sluice-postgres is generated.
  existingSecret: ""
  # These can't be changed after the install. To grow the volume, edit its claim, data-sluice-postgres-0.
  storage:
    size: 8Gi
    # By default the cluster's default class.
    className: ""
    existingClaim: ""
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 1Gi}
  podSecurityContext:
    runAsUser: 999
    runAsGroup: 999
    fsGroup: 999
    fsGroupChangePolicy: OnRootMismatch

networkPolicy:
  enabled: true
  # Lists of NetworkPolicy peers.
  # Who reaches public services, and who the admin door. Empty: anyone.
  publicFrom: []
  adminFrom: []
  # Who reaches the internal listener, and with it cluster-local services. Empty: every pod.
  internalFrom: []
  # Who may scrape. Empty: every pod if monitoring.serviceMonitor is enabled, and otherwise nobody.
  metricsFrom: []

# Has the API server keep the gateway out of Sluice's own namespace, and off pods and Services that aren't Sluice's.
admissionPolicy:
  enabled: true

monitoring:
  # These two need the Prometheus Operator.
  serviceMonitor:
    enabled: false
    labels: {}
    interval: 30s
  alerts:
    enabled: false
    labels: {}
  # A ConfigMap, labelled for Grafana's sidecar.
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: "1"

test:
  # Where `helm test` deploys a service. By default the first of `namespaces`, or `default`.
  namespace: ""

uninstall:
  # If false, users' pods run on after `helm uninstall`, and the next install takes them over.
  deletePods: true
