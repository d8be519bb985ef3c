{{- if not .Values.postgres.external.secretName }}
{{- $own := .Values.postgres }}
apiVersion: v1
kind: Service
{{ include "sluice.metadata" (list $ "sluice-postgres") }}
spec:
  selector:
    {{- include "sluice.selector" "postgres" | nindent 4 }}
  ports:
    - {name: postgres, port: 5432, targetPort: postgres}
---
apiVersion: apps/v1
kind: StatefulSet
{{ include "sluice.metadata" (list $ "sluice-postgres") }}
    app.kubernetes.io/component: postgres
spec:
  replicas: 1
  serviceName: sluice-postgres
  selector:
    matchLabels:
      {{- include "sluice.selector" "postgres" | nindent 6 }}
  template:
    # No version label: a new Sluice is no reason to restart its database.
    metadata:
      labels:
        {{- merge (include "sluice.selector" "postgres" | fromYaml) ($own.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with $own.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      {{- include "sluice.podBasics" (list $ $own) | nindent 6 }}
      containers:
        - name: postgres
          image: {{ quote $own.image }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          env:
            - {name: POSTGRES_USER, value: sluice}
            - {name: POSTGRES_DB, value: sluice}
            {{- include "sluice.secretEnv" (list "POSTGRES_PASSWORD" (include "sluice.postgresSecret" .) "password") | nindent 12 }}
            # Below the volume's root, which Postgres doesn't own.
            - {name: PGDATA, value: /var/lib/postgresql/data/pgdata}
          ports:
            - {name: postgres, containerPort: 5432}
          # Over TCP, which stays closed while the database is being made. Nothing may cut a recovery short, so
          # there is no liveness probe.
          readinessProbe:
            exec: {command: [pg_isready, --host=127.0.0.1, --username=sluice]}
            periodSeconds: 3
            timeoutSeconds: 10
            failureThreshold: 5
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            {{- toYaml $own.resources | nindent 12 }}
          {{- include "sluice.containerSecurity" . | nindent 10 }}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: sockets, mountPath: /var/run/postgresql}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: sockets, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
  {{- if $own.storage.existingClaim }}
        - {name: data, persistentVolumeClaim: {claimName: {{ quote $own.storage.existingClaim }}}}
  {{- else }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $own.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ quote $own.storage.size }}}
  {{- end }}
{{- end }}
