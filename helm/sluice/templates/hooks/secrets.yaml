{{/* Made in the cluster and not by a template, so that rendering is repeatable and no secret is in the release. */}}
{{- $wanted := list }}
{{- if not .Values.tokens.existingSecret }}
{{- $wanted = append $wanted "sluice-tokens=admin,service,activator,metrics" }}
{{- end }}
{{- if not (or .Values.postgres.external.secretName .Values.postgres.existingSecret) }}
{{- $wanted = append $wanted "sluice-postgres=password" }}
{{- end }}
{{- if $wanted }}
{{- $hook := dict "root" $ "name" "sluice-secrets" "annotations" (include "sluice.hook" "pre-install,pre-upgrade") }}
{{- $rules := `- {apiGroups: [""], resources: [secrets], verbs: [create]}` }}
{{- include "sluice.grant" (merge (dict "namespace" .Release.Namespace "rules" $rules) $hook) }}
{{- include "sluice.hookJob" (merge (dict "class" "GenerateSecrets" "args" $wanted) $hook) }}
{{- end }}
