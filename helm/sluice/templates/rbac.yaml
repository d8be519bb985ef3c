{{- define "sluice.rules.own" -}}
# A create can't be limited by name.
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
- {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [sluice-{{ . }}], verbs: [get, update]}
{{- if eq . "gateway" }}
# Whether an activator has ended, and the drain hook's address.
- {apiGroups: [""], resources: [pods], verbs: [get]}
- {apiGroups: [""], resources: [services], resourceNames: [sluice-gateway-internal], verbs: [get]}
{{- end }}
{{- end }}

{{- define "sluice.rules.workloads" -}}
# A patch wakes a standby pod.
- {apiGroups: [""], resources: [pods], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [""], resources: [pods/log], verbs: [get]}
- {apiGroups: [""], resources: [services], verbs: [list, watch, create, update, delete]}
- {apiGroups: [sluice.dev], resources: [podsets], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list, watch, create, update, delete]}
{{- end }}

{{- define "sluice.rules.cluster" -}}
- {apiGroups: [""], resources: [nodes], verbs: [list, watch]}
{{- with .Values.namespaces }}
- {apiGroups: [""], resources: [namespaces], resourceNames: {{ toJson . }}, verbs: [get]}
{{- end }}
{{- end }}

{{- range $name := list "activator" "autoscaler" "rollout" "gateway" }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "sluice.metadata" (list $ (print "sluice-" $name)) }}
automountServiceAccountToken: false
{{- if ne $name "activator" }}
{{- include "sluice.grant" (dict "root" $ "name" (print "sluice-" $name) "namespace" $.Release.Namespace "rules" (include "sluice.rules.own" $name)) }}
{{- end }}
{{- end }}
{{- include "sluice.grant" (dict "root" $ "name" "sluice-gateway" "rules" (include "sluice.rules.cluster" $)) }}
{{- include "sluice.grantForServices" (dict "root" $ "name" "sluice-workloads" "account" "sluice-gateway" "rules" (include "sluice.rules.workloads" $)) }}
---
# Whoever may view a namespace may view its PodSets.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: sluice-view
  labels:
    {{- include "sluice.labels" $ | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - {apiGroups: [sluice.dev], resources: [podsets, podsets/scale], verbs: [get, list, watch]}
