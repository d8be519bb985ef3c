{{/*
How the four services are wired together. Each gets only the addresses and the secrets that it needs.

  ports      by name. Probes and scrapes go to `management`
  tokens     keys of the tokens' Secret
  mounts     Secrets, by their directory under /etc/sluice
  grace      seconds between the order to stop and SIGKILL
*/}}

{{- define "sluice.wiring.activator" -}}
{{- $own := .Values.activator -}}
replicas: {{ max 2 .Values.replicas }}
ports: {http: 8080, internal: 8081, peer: 8082, management: 8090 {{- if $own.tls.secretName }}, https: 8443{{ end }}}
tokens: [activator, metrics]
grace: {{ add $own.stopDelaySeconds $own.stopTimeoutSeconds 10 }}
settings:
  server.port: 8090
  sluice.activator.address: 0.0.0.0
  sluice.activator.port: 8080
  sluice.activator.internal-port: 8081
  sluice.activator.peer-port: 8082
  sluice.activator.stop-delay: {{ int $own.stopDelaySeconds }}s
  sluice.activator.stop-timeout: {{ int $own.stopTimeoutSeconds }}s
  sluice.url.autoscaler: http://sluice-autoscaler:8080
{{- with $own.tls.secretName }}
  sluice.activator.tls.port: 8443
  sluice.activator.tls.certificate: /etc/sluice/tls/tls.crt
  sluice.activator.tls.key: /etc/sluice/tls/tls.key
mounts:
  tls: {secretName: {{ quote . }}}
{{- end }}
{{- end }}

{{- define "sluice.wiring.autoscaler" -}}
replicas: {{ .Values.replicas }}
ports: {management: 8080}
tokens: [service, activator, metrics]
grace: 30
elected: true
database: true
settings:
  server.port: 8080
  sluice.url.rollout: http://sluice-rollout:8080
  sluice.url.gateway: http://sluice-gateway-internal:8083
{{- end }}

{{- define "sluice.wiring.rollout" -}}
{{- $activator := .Values.activator -}}
{{- $tls := or $activator.tls.secretName (and $activator.ingress.enabled $activator.ingress.tlsSecretName) -}}
replicas: {{ .Values.replicas }}
ports: {management: 8080}
tokens: [service, metrics]
grace: 30
elected: true
database: true
settings:
  server.port: 8080
  # A replica that can't reach Postgres stays in its Service, where it tells callers so.
  management.endpoint.health.group.readiness.include: readinessState
  sluice.url.autoscaler: http://sluice-autoscaler:8080
  sluice.domain: {{ quote .Values.domain }}
  sluice.cluster-domain: {{ quote .Values.clusterDomain }}
  sluice.public-scheme: {{ .Values.publicScheme | default (ternary "http" "https" (empty $tls)) }}
  {{- with .Values.publicPort }}
  sluice.public-port: {{ . }}
  {{- end }}
  {{- include "sluice.wiring.namespaces" . | nindent 2 }}
  {{- range $what, $allowed := .Values.allow }}
  sluice.allow.{{ kebabcase $what }}: {{ $allowed }}
  {{- end }}
  {{- range $map, $entries := .Values.config }}
  {{- range $key, $value := $entries }}
  sluice.config.{{ $map }}.{{ $key }}: {{ toJson $value }}
  {{- end }}
  {{- end }}
{{- end }}

{{- define "sluice.wiring.gateway" -}}
{{- $own := .Values.gateway -}}
replicas: {{ .Values.replicas }}
ports: {admin: 8081, drain: 8082, management: 8083 {{- if .Values.knative.enabled }}, webhook: 8443{{ end }}}
tokens: [admin, service, metrics]
grace: {{ int $own.terminationGracePeriodSeconds }}
elected: true
mounts:
  access: {secretName: {{ quote .Values.tokens.accessSecret }}, optional: true}
  {{- with $own.tls.secretName }}
  tls: {secretName: {{ quote . }}}
  {{- end }}
settings:
  server.port: 8081
  sluice.internal-port: 8083
  sluice.url.rollout: http://sluice-rollout:8080
  sluice.url.autoscaler: http://sluice-autoscaler:8080
  sluice.access.file: /etc/sluice/access/tokens.yaml
  sluice.runtime: kubernetes
  sluice.kubernetes.drain-hook.service: sluice-gateway-internal
  sluice.kubernetes.drain-hook.port: 8082
  sluice.kubernetes.internal-host: sluice-activator-internal.{{ .Release.Namespace }}.svc.{{ .Values.clusterDomain }}
  {{- include "sluice.wiring.namespaces" . | nindent 2 }}
  {{- if .Values.knative.enabled }}
  sluice.knative.service: sluice-webhook
  sluice.knative.port: 8443
  sluice.knative.user: system:serviceaccount:{{ .Release.Namespace }}:sluice-gateway
  sluice.knative.pod: $(POD_NAME)
  {{- end }}
  {{- if $own.tls.secretName }}
  server.ssl.bundle: door
  spring.ssl.bundle.pem.door.keystore.certificate: file:/etc/sluice/tls/tls.crt
  spring.ssl.bundle.pem.door.keystore.private-key: file:/etc/sluice/tls/tls.key
  spring.ssl.bundle.pem.door.reload-on-update: true
  {{- end }}
{{- end }}

{{- define "sluice.wiring.namespaces" -}}
{{- if has .Release.Namespace .Values.namespaces }}
{{- fail (printf "`namespaces` names %s, which is Sluice's own: a service there could mount Sluice's Secrets" .Release.Namespace) }}
{{- end -}}
sluice.own-namespace: {{ quote .Release.Namespace }}
{{- with .Values.namespaces }}
sluice.namespaces: {{ join "," . | quote }}
{{- end }}
{{- end }}

{{/* Entries of `env` that lead to the database. */}}
{{- define "sluice.wiring.database" -}}
{{- $external := .Values.postgres.external -}}
{{- if $external.secretName -}}
{{ include "sluice.secretEnv" (list "SPRING_DATASOURCE_URL" $external.secretName $external.urlKey) }}
{{ include "sluice.secretEnv" (list "SPRING_DATASOURCE_USERNAME" $external.secretName $external.usernameKey) }}
{{ include "sluice.secretEnv" (list "SPRING_DATASOURCE_PASSWORD" $external.secretName $external.passwordKey) }}
{{- else -}}
- {name: SPRING_DATASOURCE_URL, value: "jdbc:postgresql://sluice-postgres:5432/sluice"}
- {name: SPRING_DATASOURCE_USERNAME, value: sluice}
{{ include "sluice.secretEnv" (list "SPRING_DATASOURCE_PASSWORD" (include "sluice.postgresSecret" .) "password") }}
{{- end }}
{{- end }}
