{{- range $path, $why := .Files.Get "refused.yaml" | fromYaml }}
  {{- $keys := splitList "." $path }}
  {{- $parent := $.Values }}
  {{- range initial $keys }}{{ $parent = get $parent . }}{{ end }}
  {{- if hasKey $parent (last $keys) }}
    {{- fail (printf "the value %s has no meaning in Kedge: %s" $path $why) }}
  {{- end }}
{{- end }}

{{- range .Values.resourceTags }}
  {{- with regexFind "%[A-Z0-9_]+%" (replace "%K8S_NAMESPACE%" "" .) }}
    {{- fail (printf "the value resourceTags has %s; Kedge fills in only %%K8S_NAMESPACE%%" .) }}
  {{- end }}
{{- end }}

{{- with (lookup "v1" "ConfigMap" .Release.Namespace "kedge").data }}
  {{- if ne .instance $.Values.instance }}
    {{- fail (printf "this cluster holds the instance %s, which cannot change; set instance to that" .instance) }}
  {{- end }}
  {{- if hasKey . "sandbox-account" }}
    {{- fail "this cluster holds a sandbox, and cannot manage a real cloud" }}
  {{- end }}
{{- end }}
