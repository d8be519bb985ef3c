{{/* Takes the root and a component's name. Its `ingress` rules follow. */}}
{{- define "sluice.networkPolicy" -}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "sluice.metadata" (list (first .) (print "sluice-" (last .))) }}
spec:
  podSelector:
    matchLabels:
      {{- include "sluice.selector" (last .) | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
{{- end }}

{{/* A rule. Takes a port's name and the components that may reach it. */}}
{{- define "sluice.fromComponents" -}}
- ports: [{port: {{ first . }}}]
  from:
    - podSelector:
        matchLabels: {app.kubernetes.io/name: sluice}
        matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: {{ rest . | toJson }}}]
{{- end }}

{{- with .Values.networkPolicy }}
{{- if .enabled }}
{{- $everyPod := list (dict "namespaceSelector" dict) }}
{{- $scrapers := .metricsFrom | default (ternary $everyPod list $.Values.monitoring.serviceMonitor.enabled) }}
{{- $scrapes := "" }}
{{- with $scrapers }}
{{- $scrapes = printf "- {ports: [{port: management}], from: %s}" (toJson .) }}
{{- end }}
{{ include "sluice.networkPolicy" (list $ "activator") }}
    - ports: [{port: http} {{- if $.Values.activator.tls.secretName }}, {port: https}{{ end }}]
      {{- with .publicFrom }}
      from: {{ toJson . }}
      {{- end }}
    - ports: [{port: internal}]
      from: {{ .internalFrom | default $everyPod | toJson }}
    {{- include "sluice.fromComponents" (list "http" "test") | nindent 4 }}
    {{- include "sluice.fromComponents" (list "peer" "activator") | nindent 4 }}
    {{ $scrapes }}
{{/* A standby passes its calls on to the leader, so each of these reaches its own kind. */}}
{{ include "sluice.networkPolicy" (list $ "autoscaler") }}
    {{- include "sluice.fromComponents" (list "management" "activator" "autoscaler" "rollout" "gateway") | nindent 4 }}
    {{ $scrapes }}
{{ include "sluice.networkPolicy" (list $ "rollout") }}
    {{- include "sluice.fromComponents" (list "management" "autoscaler" "rollout" "gateway") | nindent 4 }}
    {{ $scrapes }}
{{ include "sluice.networkPolicy" (list $ "gateway") }}
    - ports: [{port: admin}]
      {{- with .adminFrom }}
      from: {{ toJson . }}
      {{- end }}
    # Kubelets call it, and no selector names nodes. It changes nothing and tells nothing.
    - ports: [{port: drain}]
    {{- if $.Values.knative.enabled }}
    # Nor does one name the API server.
    - ports: [{port: webhook}]
    {{- end }}
    {{- include "sluice.fromComponents" (list "admin" "test") | nindent 4 }}
    {{- include "sluice.fromComponents" (list "management" "autoscaler" "gateway") | nindent 4 }}
    {{ $scrapes }}
{{- if not $.Values.postgres.external.secretName }}
{{ include "sluice.networkPolicy" (list $ "postgres") }}
    {{- include "sluice.fromComponents" (list "postgres" "autoscaler" "rollout") | nindent 4 }}
{{- end }}
{{- end }}
{{- end }}
