{{- define "kedge.labels" -}}
app.kubernetes.io/name: kedge
app.kubernetes.io/managed-by: Helm
{{- end }}

{{/* The watched namespaces, as a JSON list. */}}
{{- define "kedge.watched" -}}
{{ .Values.watchNamespace | nospace | splitList "," | compact | uniq | sortAlpha | toJson }}
{{- end }}

{{/* Not empty if Kedge serves Cluster API's kinds, which it cannot without Secrets. */}}
{{- define "kedge.clusterAPI" -}}
{{ if and .Values.clusterAPI .Values.exportToSecrets }}true{{ end }}
{{- end }}

{{/* The CRDs of the kinds that Kedge serves, as a JSON list. */}}
{{- define "kedge.crds" -}}
{{- $crds := list }}
{{- range .Files.Get "crds.yaml" | trimPrefix "---\n" | splitList "\n---\n" }}
  {{- $crd := fromYaml . }}
  {{- with $crd.spec.conversion }}
    {{- $_ := set .webhook.clientConfig.service "namespace" $.Release.Namespace }}
  {{- end }}
  {{- if or (include "kedge.clusterAPI" $) (not (include "kedge.needsClusterAPI" $crd.spec.group)) }}
    {{- $crds = append $crds $crd }}
  {{- end }}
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

{{- /* Whether a group is served only along with Cluster API. */}}
{{- define "kedge.needsClusterAPI" -}}
{{- if or (hasSuffix "cluster.x-k8s.io" .) (eq . "anywhere.eks.amazonaws.com") }}true{{ end }}
{{- end }}
