{{- define "kedge.labels" -}}
app.kubernetes.io/name: kedge
app.kubernetes.io/managed-by: Helm
{{- end }}

{{/* The watched namespaces, as a JSON list. */}}
{{- define "kedge.watched" -}}
{{ .Values.watchNamespace | nospace | splitList "," | compact | uniq | sortAlpha | toJson }}
{{- end }}

{{/* The chart's CRDs, as a JSON list. */}}
{{- define "kedge.crds" -}}
{{- $crds := list }}
{{- range .Files.Get "crds.yaml" | trimPrefix "---\n" | splitList "\n---\n" }}
{{- $crds = append $crds (fromYaml .) }}
{{- end }}
{{- toJson $crds }}
{{- end }}

{{/* Quoted text in which the kubelet expands no $(NAME). */}}
{{- define "kedge.literal" -}}
{{ . | replace "$" "$$" | toJson }}
{{- end }}

{{/* The paths of the fields that the schema .ours has and .live lacks, each after a space. */}}
{{- define "kedge.missingFields" -}}
{{- range $name, $field := .ours.properties }}
  {{- $path := printf "%s.%s" $.path $name }}
  {{- with get ($.live.properties | default dict) $name }}
    {{- include "kedge.missingFields" (dict "ours" ($field.items | default $field) "live" (.items | default .) "path" $path) }}
  {{- else }}
    {{- printf " %s" $path }}
  {{- end }}
{{- end }}
{{- end }}
