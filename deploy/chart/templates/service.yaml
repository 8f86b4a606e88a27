{{- if .Values.metrics.service.create }}
apiVersion: v1
kind: Service
metadata:
  name: kedge-metrics
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kedge.labels" . | nindent 4 }}
spec:
  type: {{ .Values.metrics.service.type }}
  selector:
    app.kubernetes.io/name: kedge
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics
{{- end }}
