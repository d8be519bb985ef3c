{{- define "sluice.rules.uninstall" -}}
- {apiGroups: [""], resources: [pods, services], verbs: [list, delete]}
- {apiGroups: [sluice.dev], resources: [podsets], verbs: [list, delete]}
{{- end }}

{{/* After the deletion, when no gateway may put back what this removes. */}}
{{- if .Values.uninstall.deletePods }}
{{- $hook := dict "root" $ "name" "sluice-uninstall" "annotations" (include "sluice.hook" "post-delete") }}
{{- include "sluice.grantForServices" (merge (dict "rules" (include "sluice.rules.uninstall" $)) $hook) }}
{{- include "sluice.hookJob" (merge (dict "class" "RemoveWorkloads" "args" .Values.namespaces) $hook) }}
{{- end }}
