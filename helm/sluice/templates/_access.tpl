{{/*
A role and its binding to the service account of the same name, or to `account`. It takes a dict of
`root`, `name`, `rules`, and optionally `annotations`. With no `namespace` it holds in the whole cluster.
*/}}
{{- define "sluice.grant" -}}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) }}
{{- range $resource := list $kind (print $kind "Binding") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $resource }}
metadata:
  name: {{ $.name }}
  {{- with $.namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "sluice.labels" $.root | nindent 4 }}
  {{- with $.annotations }}
  annotations:
    {{- . | nindent 4 }}
  {{- end }}
{{- if eq $resource $kind }}
rules:
  {{- $.rules | trim | nindent 2 }}
{{- else }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $.name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $.account | default $.name }}, namespace: {{ quote $.root.Release.Namespace }}}
{{- end }}
{{- end }}
{{- end }}

{{/* The same, wherever services may live. */}}
{{- define "sluice.grantForServices" -}}
{{- range .root.Values.namespaces | default (list "") }}
{{- include "sluice.grant" (merge (dict "namespace" .) $) }}
{{- end }}
{{- end }}
