{{- $pods := .Values.deployment }}
{{- $clusterAPI := include "kedge.clusterAPI" . }}
{{- $credentials := .Values.aws.credentials }}
{{- $mounts := prepend $pods.extraVolumeMounts (dict "name" "tmp" "mountPath" "/tmp") }}
{{- $volumes := prepend $pods.extraVolumes (dict "name" "tmp" "emptyDir" dict) }}
{{- $variables := dict "AWS_REGION" .Values.aws.region "AWS_ENDPOINT_URL" .Values.aws.endpoint_url }}
{{- if ne .Values.log.level "info" }}
  {{- $_ := set $variables "KEDGE_LOG" (printf "kedge=%s" .Values.log.level) }}
{{- end }}
{{- with $credentials.secretName }}
  {{- $volumes = append $volumes (dict "name" "aws-credentials" "secret" (dict "secretName" .)) }}
  {{- $mounts = append $mounts (dict "name" "aws-credentials" "mountPath" "/var/run/secrets/aws" "readOnly" true) }}
  {{- $_ := set $variables "AWS_SHARED_CREDENTIALS_FILE" (printf "/var/run/secrets/aws/%s" $credentials.secretKey) }}
  {{- $_ := set $variables "AWS_PROFILE" $credentials.profile }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kedge
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kedge.labels" . | nindent 4 }}
spec:
  replicas: {{ int $pods.replicas }}
  selector:
    matchLabels:
      app.kubernetes.io/name: kedge
  # A new pod is ready before an old one goes, so the webhook always has one.
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      labels: {{- merge (dict "app.kubernetes.io/name" "kedge") $pods.labels | toYaml | nindent 8 }}
      annotations: {{- merge (dict) $pods.annotations (dict "prometheus.io/scrape" "true" "prometheus.io/port" "8080") | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ .Values.serviceAccount.name | quote }}
      enableServiceLinks: false
      {{- range $field := list "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with get $pods $field }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: kedge
      containers:
        - name: kedge
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - controller
            - --in-cluster
            - --system-namespace={{ .Release.Namespace }}
            - --log-format=json
            - --metrics-addr=0.0.0.0:8080
            - {{ if $clusterAPI }}--webhook-addr=0.0.0.0:9443{{ else }}--cluster-api=false{{ end }}
            {{- range include "kedge.watched" . | fromJsonArray }}
            - --watch-namespace={{ . }}
            {{- end }}
            {{- if .Values.enableCrossNamespace }}
            - --allow-cross-namespace
            {{- end }}
            - --deletion-policy={{ .Values.deletionPolicy }}
            - --max-concurrent-upgrades={{ int .Values.maxConcurrentUpgrades }}
            {{- if .Values.observeOnly }}
            - --observe-only
            {{- end }}
            {{- range .Values.resourceTags }}
            - {{ include "kedge.literal" (printf "--resource-tag=%s" .) }}
            {{- end }}
            - --resync={{ int .Values.reconcile.defaultResyncPeriod }}s
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            {{- range $name, $value := $variables }}
            {{- if $value }}
            - name: {{ $name }}
              value: {{ include "kedge.literal" $value }}
            {{- end }}
            {{- end }}
            {{- with $pods.extraEnvVars }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - name: metrics
              containerPort: 8080
            {{- if $clusterAPI }}
            - name: webhook
              containerPort: 9443
            {{- end }}
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          {{- with $mounts }}
          volumeMounts: {{- toYaml . | nindent 12 }}
          {{- end }}
      {{- with $volumes }}
      volumes: {{- toYaml . | nindent 8 }}
      {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kedge
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kedge.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: kedge
