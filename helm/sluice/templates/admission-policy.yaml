{{- if .Values.admissionPolicy.enabled }}
{{- $closed := has "kube-system" .Values.namespaces | ternary (list .Release.Namespace) (list .Release.Namespace "kube-system") }}
# RBAC can say neither "every namespace but these" nor "only what is its own".
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: sluice-gateway
  labels:
    {{- include "sluice.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods, services], operations: [CREATE, UPDATE, DELETE]}
      - {apiGroups: [sluice.dev], apiVersions: ["*"], resources: [podsets], operations: [CREATE, UPDATE, DELETE]}
      - {apiGroups: [autoscaling], apiVersions: ["*"], resources: [horizontalpodautoscalers], operations: [CREATE, UPDATE, DELETE]}
  matchConditions:
    - name: by-the-gateway
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:sluice-gateway'
  variables:
    - name: touched
      expression: "[dyn(object), dyn(oldObject)].filter(o, o != null)"
  validations:
    - expression: {{ printf "!(request.namespace in %s)" (toJson $closed) | quote }}
      message: Sluice runs no services in this namespace
      reason: Forbidden
    - expression: variables.touched.all(o, has(o.metadata.labels) && 'sluice.dev/managed' in o.metadata.labels)
      message: Sluice touches only what is labelled sluice.dev/managed
      reason: Forbidden
    - expression: request.resource.resource != 'pods' || request.operation != 'UPDATE' || 'sluice.dev/parked' in oldObject.metadata.labels
      message: Sluice changes no pod but a parked one
      reason: Forbidden
    - expression: request.resource.resource != 'services' || object == null || dyn(object).spec.type == 'ExternalName'
      message: Sluice makes only ExternalName Services
      reason: Forbidden
    - expression: request.resource.group != 'autoscaling' || object == null || dyn(object).spec.scaleTargetRef.kind == 'PodSet'
      message: Sluice points HPAs only at its PodSets
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: sluice-gateway
  labels:
    {{- include "sluice.labels" . | nindent 4 }}
spec:
  policyName: sluice-gateway
  validationActions: [Deny]
{{- end }}
