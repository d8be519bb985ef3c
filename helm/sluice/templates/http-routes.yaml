{{- range $name := list "activator" "gateway" }}
{{- with (get $.Values $name).httpRoute }}
{{- if .enabled }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
{{ include "sluice.metadata" (list $ (print "sluice-" $name)) }}
spec:
  parentRefs: {{ toJson .parentRefs }}
  hostnames: {{ .hosts | default (list (print "*." $.Values.domain)) | toJson }}
  rules:
    - backendRefs:
        - {name: sluice-{{ $name }}, port: {{ eq $name "gateway" | ternary (include "sluice.adminPort" $) "80" }}}
      # Each revision has its own timeout, and a watch has none.
      timeouts: {request: 0s}
{{- end }}
{{- end }}
{{- end }}
