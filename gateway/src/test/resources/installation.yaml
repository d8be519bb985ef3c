# What a gateway that is confined to a list of namespaces needs, and no more.
apiVersion: v1
kind: ServiceAccount
metadata: {name: gateway, namespace: OWN}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: gateway, namespace: GIVEN}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [""], resources: [services], verbs: [list, watch, create, update, delete]}
  - {apiGroups: [sluice.dev], resources: [podsets], verbs: [get, list, watch, create, patch, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: gateway, namespace: GIVEN}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: gateway}
subjects: [{kind: ServiceAccount, name: gateway, namespace: OWN}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: gateway, namespace: OWN}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [get]}
  - {apiGroups: [""], resources: [services], resourceNames: [hook], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: gateway, namespace: OWN}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: gateway}
subjects: [{kind: ServiceAccount, name: gateway, namespace: OWN}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: OWN}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [list, watch]}
  - {apiGroups: [""], resources: [namespaces], resourceNames: [GIVEN, GIVEN-deleted], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: OWN}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: OWN}
subjects: [{kind: ServiceAccount, name: gateway, namespace: OWN}]
---
apiVersion: v1
kind: Service
metadata: {name: hook, namespace: OWN}
spec:
  ports: [{port: HOOK_PORT}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: hook
  namespace: OWN
  labels: {kubernetes.io/service-name: hook}
addressType: IPv4
endpoints: [{addresses: [THIS_MACHINE]}]
ports: [{name: "", port: RELAY_PORT}]
