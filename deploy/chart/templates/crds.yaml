{{- /* Templates, since Helm never upgrades a chart's crds/. Kept, since deleting one would delete every job. */}}
{{- if .Values.installCRDs }}
{{- if not (.Files.Glob "resources/*.yaml") }}
{{- fail "this copy of the chart lacks resources/, which holds the CRDs" }}
{{- end }}
{{- range $path, $_ := .Files.Glob "resources/*.yaml" }}
{{- $keep := dict "metadata" (dict "annotations" (dict "helm.sh/resource-policy" "keep")) }}
---
{{ merge ($.Files.Get $path | fromYaml) $keep | toYaml }}
{{- end }}
{{- end }}
