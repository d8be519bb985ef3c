{{- $namespace := include "sluice.firstNamespace" . }}
{{- $tls := .Values.gateway.tls.secretName }}
apiVersion: v1
kind: Pod
{{ include "sluice.metadata" (list $ "sluice-test") }}
    app.kubernetes.io/component: test
  annotations:
    helm.sh/hook: test
    # It stays, for `helm test --logs`.
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  restartPolicy: Never
  automountServiceAccountToken: false
  {{- include "sluice.podBasics" (list $ dict) | nindent 2 }}
  containers:
    - {{ include "sluice.tool" (list $ "SmokeTest") | indent 6 | trim }}
      env:
        - {name: SLUICE_URL, value: "{{ include "sluice.adminScheme" . }}://sluice-gateway"}
        {{- include "sluice.secretEnv" (list "SLUICE_TOKEN" (include "sluice.tokensSecret" .) "admin") | nindent 8 }}
        - {name: ACTIVATOR_URL, value: "http://sluice-activator"}
        - {name: NAMESPACE, value: {{ quote $namespace }}}
        - {name: MANIFEST, value: {{ include "sluice.hello" . | quote }}}
        {{- with $tls }}
        {{- include "sluice.secretEnv" (list "CERTIFICATE" . "tls.crt") | nindent 8 }}
        {{- end }}
