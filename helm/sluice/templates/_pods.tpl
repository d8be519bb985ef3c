{{/* Takes the pod's security context from the values. With the next, it meets Pod Security `restricted`. */}}
{{- define "sluice.podSecurity" -}}
securityContext:
  {{- merge (deepCopy .) (dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault")) | toYaml | nindent 2 }}
{{- end }}

{{- define "sluice.containerSecurity" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* What every pod's spec has. Takes the root and the pod's own values. */}}
{{- define "sluice.podBasics" -}}
{{- $ := first . -}}
{{- $own := last . -}}
# Service links would set SLUICE_ACTIVATOR_PORT, which is also a setting.
enableServiceLinks: false
{{ include "sluice.podSecurity" ($own.podSecurityContext | default $.Values.podSecurityContext) }}
{{- with $.Values.image.pullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
{{- range $key := list "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{- with get $own $key | default (get $.Values $key) }}
{{ $key }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- end }}

{{/* An entry of `env`. Takes the variable, the Secret and its key. */}}
{{- define "sluice.secretEnv" -}}
- name: {{ index . 0 }}
  valueFrom: {secretKeyRef: {name: {{ index . 1 | quote }}, key: {{ index . 2 | quote }}}}
{{- end }}

{{/* A container that runs a class of the gateway's package `install`. Takes the root and the class. */}}
{{- define "sluice.tool" -}}
{{- $ := first . -}}
name: {{ last . | kebabcase }}
image: {{ include "sluice.image" (list $ "gateway") | quote }}
imagePullPolicy: {{ $.Values.image.pullPolicy }}
command: {{ include "sluice.toolCommand" (last .) }}
terminationMessagePolicy: FallbackToLogsOnError
resources:
  requests: {cpu: 50m, memory: 128Mi}
  limits: {memory: 512Mi}
{{ include "sluice.containerSecurity" $ }}
{{- end }}

{{- define "sluice.toolCommand" -}}
[java, -cp, "@/app/jib-classpath-file", dev.sluice.gateway.install.{{ . }}]
{{- end }}

{{/* The service of the notes and of `helm test`. It runs from the gateway's image, which the cluster can pull. */}}
{{- define "sluice.hello" -}}
apiVersion: serving.knative.dev/v1
kind: Service
spec:
  template:
    spec:
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets: {{ toJson . }}
      {{- end }}
      containers:
        - image: {{ include "sluice.image" (list . "gateway") }}
          command: {{ include "sluice.toolCommand" "Hello" }}
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
{{- end }}
