{{- define "sluice.hook" -}}
helm.sh/hook: {{ . }}
helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}

{{/* A Job with a service account that lasts only as long. It takes a dict of `root`, `name`, `annotations`, `class` and `args`. */}}
{{- define "sluice.hookJob" }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "sluice.metadata" (list .root .name) }}
  annotations:
    {{- .annotations | nindent 4 }}
---
apiVersion: batch/v1
kind: Job
{{ include "sluice.metadata" (list .root .name) }}
  annotations:
    {{- .annotations | nindent 4 }}
    helm.sh/hook-weight: "1"
spec:
  backoffLimit: 3
  template:
    metadata:
      labels:
        {{- merge (include "sluice.selector" "hook" | fromYaml) .root.Values.podLabels | toYaml | nindent 8 }}
    spec:
      restartPolicy: Never
      serviceAccountName: {{ .name }}
      {{- include "sluice.podBasics" (list .root dict) | nindent 6 }}
      containers:
        - {{ include "sluice.tool" (list .root .class) | indent 10 | trim }}
          args: {{ toJson .args }}
{{- end }}
