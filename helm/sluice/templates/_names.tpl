{{/* A cluster has one Sluice, so names don't depend on the release's. */}}

{{- define "sluice.labels" -}}
app.kubernetes.io/name: sluice
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Takes a component's name. */}}
{{- define "sluice.selector" -}}
app.kubernetes.io/name: sluice
app.kubernetes.io/component: {{ . }}
{{- end }}

{{/* Takes the root and a name. Labels may be added at an indent of 4. */}}
{{- define "sluice.metadata" -}}
{{- $ := first . -}}
metadata:
  name: {{ last . }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "sluice.labels" $ | nindent 4 }}
{{- end }}

{{/* Takes the root and a service's name. */}}
{{- define "sluice.image" -}}
{{- $ := first . -}}
{{ $.Values.image.registry }}/sluice-{{ last . }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}
{{- end }}

{{- define "sluice.tokensSecret" -}}
{{ .Values.tokens.existingSecret | default "sluice-tokens" }}
{{- end }}

{{- define "sluice.postgresSecret" -}}
{{ .Values.postgres.existingSecret | default "sluice-postgres" }}
{{- end }}

{{- define "sluice.adminScheme" -}}
{{ if .Values.gateway.tls.secretName }}https{{ else }}http{{ end }}
{{- end }}

{{- define "sluice.adminPort" -}}
{{ if .Values.gateway.tls.secretName }}443{{ else }}80{{ end }}
{{- end }}

{{/* Where the notes and `helm test` deploy a service. */}}
{{- define "sluice.firstNamespace" -}}
{{ .Values.test.namespace | default (first .Values.namespaces) | default "default" }}
{{- end }}
