{{- /*
Only the CRDs that are missing are rendered, so none is narrowed; their annotation has Helm keep them
afterwards. In the folder crds/, Helm 4 would apply them over those that ACK's charts have made.
*/}}
{{- if .Values.installCRDs }}
{{- range $crd := include "kedge.crds" . | fromJsonArray }}
  {{- $live := lookup $crd.apiVersion $crd.kind "" $crd.metadata.name }}
  {{- if $live }}
    {{- $remedy := "run `kedge install --crds-only` first" }}
    {{- if include "kedge.needsClusterAPI" $crd.spec.group }}
      {{- $remedy = printf "%s, or leave Cluster API's kinds alone with clusterAPI: false" $remedy }}
    {{- end }}
    {{- range $ours := $crd.spec.versions }}
      {{- $missing := printf " the version %s" $ours.name }}
      {{- range $live.spec.versions }}
        {{- if and .served (eq .name $ours.name) }}
          {{- $missing = include "kedge.missingFields" (dict "ours" $ours.schema.openAPIV3Schema "live" .schema.openAPIV3Schema "path" "") }}
        {{- end }}
      {{- end }}
      {{- if $missing }}
        {{- fail (printf "the CRD %s lacks%s; %s" $crd.metadata.name $missing $remedy) }}
      {{- end }}
    {{- end }}
    {{- with $crd.spec.conversion }}
      {{- if not (deepEqual .webhook.clientConfig.service.namespace (dig "conversion" "webhook" "clientConfig" "service" "namespace" "" $live.spec)) }}
        {{- fail (printf "the CRD %s calls a webhook outside %s; %s" $crd.metadata.name $.Release.Namespace $remedy) }}
      {{- end }}
    {{- end }}
  {{- else }}
---
{{ toYaml $crd }}
  {{- end }}
{{- end }}
{{- end }}
