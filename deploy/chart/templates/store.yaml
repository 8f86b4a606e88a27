apiVersion: v1
kind: ConfigMap
metadata:
  name: kedge
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kedge.labels" . | nindent 4 }}
  # The objects outlive the release, and their resources are tagged with this name.
  annotations:
    helm.sh/resource-policy: keep
data:
  format: "1"
  instance: {{ required "set instance: a DNS label that names this installation in ownership tags" .Values.instance | quote }}
