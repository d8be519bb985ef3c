{{- define "sluice.rules.knative.objects" -}}
- {apiGroups: [serving.knative.dev], resources: [services], verbs: [get, list, watch]}
- {apiGroups: [serving.knative.dev], resources: [configurations, routes], verbs: [get, list, watch, create, update]}
- {apiGroups: [serving.knative.dev], resources: [revisions], verbs: [list, watch, create, update, delete]}
- {apiGroups: [serving.knative.dev], resources: [domainmappings], verbs: [get, list, watch, update]}
- apiGroups: [serving.knative.dev]
  resources: [services/status, configurations/status, routes/status, revisions/status, domainmappings/status]
  verbs: [update]
# Some clusters ask for this before an object may name its owner.
- {apiGroups: [serving.knative.dev], resources: [services/finalizers, configurations/finalizers], verbs: [update]}
- {apiGroups: [""], resources: [events], verbs: [create]}
{{- end }}

{{- define "sluice.rules.knative.cluster" -}}
- {apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], resourceNames: [sluice], verbs: [get, update]}
# Whether Knative runs.
- {apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], resourceNames: [webhook.serving.knative.dev], verbs: [get]}
- {apiGroups: [apps], resources: [deployments], resourceNames: [controller], verbs: [get]}
# Whether objects were deleted, or went with their CRD.
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  resourceNames:
    {{- range list "services" "configurations" "routes" "revisions" "domainmappings" }}
    - {{ . }}.serving.knative.dev
    {{- end }}
  verbs: [get]
{{- end }}

{{- if .Values.knative.enabled }}
{{- include "sluice.grant" (dict "root" $ "name" "sluice-knative" "account" "sluice-gateway" "rules" (include "sluice.rules.knative.cluster" $)) }}
{{- include "sluice.grantForServices" (dict "root" $ "name" "sluice-knative-objects" "account" "sluice-gateway" "rules" (include "sluice.rules.knative.objects" $)) }}
---
# The gateways fill in the webhook and their certificates, unless Knative runs.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: sluice
  labels:
    {{- include "sluice.labels" $ | nindent 4 }}
---
apiVersion: v1
kind: Service
{{ include "sluice.metadata" (list $ "sluice-webhook") }}
spec:
  selector:
    {{- include "sluice.selector" "gateway" | nindent 4 }}
  ports:
    - {name: https, port: 8443, targetPort: webhook}
{{- range $role, $verbs := dict "view" "get, list, watch" "edit" "create, update, patch, delete, deletecollection" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: sluice-knative-{{ $role }}
  labels:
    {{- include "sluice.labels" $ | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-{{ $role }}: "true"
rules:
  - {apiGroups: [serving.knative.dev], resources: [services, configurations, routes, revisions, domainmappings], verbs: [{{ $verbs }}]}
{{- end }}
{{- if .Values.admissionPolicy.enabled }}
---
# A webhook for other kinds could read and change everything in the cluster.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: sluice-webhook
  labels:
    {{- include "sluice.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [admissionregistration.k8s.io], apiVersions: [v1], resources: [mutatingwebhookconfigurations], operations: [UPDATE]}
  matchConditions:
    - name: by-the-gateway
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:sluice-gateway'
  validations:
    - expression: object.?webhooks.orValue([]).all(w, w.?rules.orValue([]).all(r, r.apiGroups == ['serving.knative.dev']))
      message: Sluice's webhook reviews only Knative's kinds
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: sluice-webhook
  labels:
    {{- include "sluice.labels" . | nindent 4 }}
spec:
  policyName: sluice-webhook
  validationActions: [Deny]
{{- end }}
{{- end }}
{{- if .Values.knative.kserveConfigMap }}
---
# KServe reads it, and fails without it. Sluice itself does not.
apiVersion: v1
kind: ConfigMap
metadata:
  name: config-autoscaler
  namespace: knative-serving
  labels:
    {{- include "sluice.labels" $ | nindent 4 }}
data:
  allow-zero-initial-scale: {{ dig "autoscaler" "allow-zero-initial-scale" true .Values.config | toString | quote }}
{{- end }}
