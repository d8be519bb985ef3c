{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled }}
# Every pod with a port named `management`, ready or not.
apiVersion: v1
kind: Service
{{ include "sluice.metadata" (list $ "sluice-metrics") }}
    app.kubernetes.io/component: metrics
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/instance: {{ quote $.Release.Name }}
  ports:
    - {name: management, port: 8080, targetPort: management}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "sluice.metadata" (list $ "sluice") }}
    {{- with .labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "sluice.selector" "metrics" | nindent 6 }}
  jobLabel: app.kubernetes.io/name
  endpoints:
    - port: management
      path: /actuator/prometheus
      interval: {{ .interval }}
      # A revision's series have a `namespace` and a `service` of their own.
      honorLabels: true
      authorization:
        credentials: {name: {{ include "sluice.tokensSecret" $ | quote }}, key: metrics}
{{- end }}
{{- end }}
