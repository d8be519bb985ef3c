{{- range $name := list "activator" "gateway" }}
{{- $own := get $.Values $name }}
---
apiVersion: v1
kind: Service
{{ include "sluice.metadata" (list $ (print "sluice-" $name)) }}
  {{- with $own.service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ $own.service.type }}
  {{- with $own.service.spec }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
  selector:
    {{- include "sluice.selector" $name | nindent 4 }}
  ports:
    {{- if eq $name "gateway" }}
    - {name: {{ include "sluice.adminScheme" $ }}, port: {{ include "sluice.adminPort" $ }}, targetPort: admin}
    {{- else }}
    - {name: http, port: 80, targetPort: http {{- with $own.service.appProtocol }}, appProtocol: {{ quote . }}{{ end }}}
    {{- if $own.tls.secretName }}
    - {name: https, port: 443, targetPort: https}
    {{- end }}
    {{- end }}
{{- end }}
---
# Every service's name in the cluster is an alias of this one.
apiVersion: v1
kind: Service
{{ include "sluice.metadata" (list $ "sluice-activator-internal") }}
spec:
  selector:
    {{- include "sluice.selector" "activator" | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: internal}
---
# Its IP is written into the preStop hook of users' pods, so it must outlast upgrades.
apiVersion: v1
kind: Service
{{ include "sluice.metadata" (list $ "sluice-gateway-internal") }}
spec:
  selector:
    {{- include "sluice.selector" "gateway" | nindent 4 }}
  ports:
    - {name: drain, port: 8082, targetPort: drain}
    - {name: http, port: 8083, targetPort: management}
{{- range $name := list "autoscaler" "rollout" }}
---
apiVersion: v1
kind: Service
{{ include "sluice.metadata" (list $ (print "sluice-" $name)) }}
spec:
  selector:
    {{- include "sluice.selector" $name | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: management}
{{- end }}
