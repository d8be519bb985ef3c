{{- range $name := list "activator" "gateway" }}
{{- with (get $.Values $name).ingress }}
{{- if .enabled }}
{{- $hosts := .hosts }}
{{- if and (eq $name "activator") (not $hosts) }}
{{- /* An Ingress's wildcard stands for one label, so *.DOMAIN would match no service. */}}
{{- range $.Values.namespaces }}
{{- $hosts = append $hosts (printf "*.%s.%s" . $.Values.domain) }}
{{- end }}
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "sluice.metadata" (list $ (print "sluice-" $name)) }}
  {{- with .annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .tlsSecretName }}
  tls:
    - {secretName: {{ quote . }} {{- with $hosts }}, hosts: {{ toJson . }}{{ end }}}
  {{- end }}
  rules:
    {{- range $hosts | default (list "") }}
    - http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: sluice-{{ $name }}
                port: {number: {{ eq $name "gateway" | ternary (include "sluice.adminPort" $) "80" }}}
      {{- with . }}
      host: {{ quote . }}
      {{- end }}
    {{- end }}
{{- end }}
{{- end }}
{{- end }}
