{{- range $name := list "activator" "gateway" }}
{{- with (get $.Values $name).httpRoute }}
{{- if .enabled }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
{{ include "sluice.metadata" (list $ (print "sluice-" $name)) }}
spec:
  parentRefs:
    {{- range .parentRefs }}
    - {{ mergeOverwrite (dict "group" "gateway.networking.k8s.io" "kind" "Gateway") . | toJson }}
    {{- end }}
  hostnames: {{ .hosts | default (list (print "*." $.Values.domain)) | toJson }}
  rules:
    # The API's defaults are spelt out, or Argo CD would take them for a drift.
    - matches: [{path: {type: PathPrefix, value: /}}]
      backendRefs:
        - group: ""
          kind: Service
          name: sluice-{{ $name }}
          port: {{ eq $name "gateway" | ternary (include "sluice.adminPort" $) "80" }}
          weight: 1
      # Each revision has its own timeout, and a watch has none.
      timeouts: {request: 0s}
{{- end }}
{{- end }}
{{- end }}
