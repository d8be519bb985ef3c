{{- range $name := list "activator" "autoscaler" "rollout" "gateway" }}
{{- $own := get $.Values $name }}
{{- $wiring := include (print "sluice.wiring." $name) $ | fromYaml }}
{{- $settings := $wiring.settings }}
{{- if $wiring.elected }}
{{- $_ := set $settings "sluice.election.lease" (print "sluice-" $name) }}
{{- end }}
{{- range $setting, $value := $own.settings }}
{{- if hasKey $settings $setting }}
{{- fail (printf "%s.settings can't change %s, which the chart sets itself" $name $setting) }}
{{- end }}
{{- $_ := set $settings $setting $value }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "sluice.metadata" (list $ (print "sluice-" $name)) }}
    app.kubernetes.io/component: {{ $name }}
spec:
  replicas: {{ $own.replicas | default $wiring.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels:
      {{- include "sluice.selector" $name | nindent 6 }}
  template:
    metadata:
      labels:
        {{- $labels := include "sluice.labels" $ | fromYaml }}
        {{- merge (dict "app.kubernetes.io/component" $name) $labels ($own.podLabels | default dict) $.Values.podLabels | toYaml | nindent 8 }}
      {{- with merge (dict) ($own.podAnnotations | default dict) $.Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: sluice-{{ $name }}
      automountServiceAccountToken: {{ $wiring.elected | default false }}
      terminationGracePeriodSeconds: {{ int $wiring.grace }}
      {{- include "sluice.podBasics" (list $ $own) | nindent 6 }}
      topologySpreadConstraints:
        {{- with $own.topologySpreadConstraints | default $.Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "sluice.selector" $name | nindent 14 }}
        {{- end }}
        {{- end }}
      containers:
        - name: {{ $name }}
          image: {{ include "sluice.image" (list $ $name) | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          args:
            {{- range $setting, $value := $settings }}
            - {{ printf "--%s=%s" $setting (kindIs "string" $value | ternary $value (toJson $value)) | quote }}
            {{- end }}
          env:
            - {name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
            {{- range $wiring.tokens }}
            {{- include "sluice.secretEnv" (list (print "SLUICE_TOKEN_" (upper .)) (include "sluice.tokensSecret" $) .) | nindent 12 }}
            {{- end }}
            {{- if $wiring.database }}
            {{- include "sluice.wiring.database" $ | nindent 12 }}
            {{- end }}
            {{- with $own.env | default $.Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            {{- range $port, $number := $wiring.ports }}
            - {name: {{ $port }}, containerPort: {{ $number }}}
            {{- end }}
          # A restart cures only a JVM that hangs, so these wait out a busy node: ten minutes to start, then one.
          startupProbe:
            httpGet: {port: management, path: /actuator/health/liveness}
            periodSeconds: 2
            timeoutSeconds: 10
            failureThreshold: 300
          livenessProbe:
            httpGet: {port: management, path: /actuator/health/liveness}
            periodSeconds: 10
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {port: management, path: /actuator/health/readiness}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 3
          {{- if $wiring.elected }}
          # Until no node sends it new connections. The activator has its stop-delay for that.
          lifecycle:
            preStop: {sleep: {seconds: 3}}
          {{- end }}
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            {{- toYaml $own.resources | nindent 12 }}
          {{- include "sluice.containerSecurity" $ | nindent 10 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- range $directory, $_ := $wiring.mounts }}
            - {name: {{ $directory }}, mountPath: /etc/sluice/{{ $directory }}, readOnly: true}
            {{- end }}
      volumes:
        # Netty unpacks its native libraries here.
        - {name: tmp, emptyDir: {sizeLimit: 256Mi}}
        {{- range $directory, $secret := $wiring.mounts }}
        - {name: {{ $directory }}, secret: {{ toJson $secret }}}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "sluice.metadata" (list $ (print "sluice-" $name)) }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "sluice.selector" $name | nindent 6 }}
{{- end }}
