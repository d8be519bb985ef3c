# What a platform team has before it installs Sluice.
apiVersion: v1
kind: Namespace
metadata: {name: database}
---
# The pod needs it, and the cluster would make it a moment too late.
apiVersion: v1
kind: ServiceAccount
metadata: {name: postgres, namespace: database}
---
apiVersion: v1
kind: Pod
metadata: {name: postgres, namespace: database, labels: {app: postgres}}
spec:
  serviceAccountName: postgres
  securityContext: {runAsUser: 999}
  containers:
    - name: postgres
      image: test.local/postgres:local
      resources: {requests: {cpu: 50m}}
      env:
        - {name: POSTGRES_USER, value: apps}
        - {name: POSTGRES_PASSWORD, value: a-password-for-tests}
---
apiVersion: v1
kind: Service
metadata: {name: postgres, namespace: database}
spec:
  selector: {app: postgres}
  ports: [{port: 5432}]
---
apiVersion: v1
kind: Namespace
metadata: {name: sluice-system}
---
apiVersion: v1
kind: Secret
metadata: {name: database, namespace: sluice-system}
stringData:
  url: jdbc:postgresql://postgres.database:5432/apps
  username: apps
  password: a-password-for-tests
---
apiVersion: v1
kind: Secret
metadata: {name: sluice-tokens, namespace: sluice-system}
stringData:
  admin: a-token-for-the-admin
  service: a-token-for-services
  activator: a-token-for-activators
  metrics: a-token-for-prometheus
---
apiVersion: v1
kind: Secret
metadata: {name: sluice-access, namespace: sluice-system}
stringData:
  tokens.yaml: |
    tokens:
      - {name: wall, role: viewer, namespaces: ["*"], token: a-token-for-watching}
---
# Stands in for the Prometheus Operator's, and checks nothing.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: servicemonitors.monitoring.coreos.com}
spec:
  group: monitoring.coreos.com
  scope: Namespaced
  names: {kind: ServiceMonitor, plural: servicemonitors}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
