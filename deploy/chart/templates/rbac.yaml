{{- define "kedge.binding" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if .namespace }}RoleBinding{{ else }}ClusterRoleBinding{{ end }}
metadata:
  name: {{ .name }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "kedge.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ .kind }}
  name: {{ .name }}
subjects:
  - kind: ServiceAccount
    name: {{ .top.Values.serviceAccount.name | quote }}
    namespace: {{ .top.Release.Namespace | quote }}
{{- end }}

{{- $clusterAPI := include "kedge.clusterAPI" . }}
{{- $plurals := dict }}
{{- $parts := dict }}
{{- $converted := list }}
{{- range include "kedge.crds" . | fromJsonArray }}
  {{- $_ := set $plurals .spec.group (append (get $plurals .spec.group | default list) .spec.names.plural) }}
  {{- if and (hasSuffix "cluster.x-k8s.io" .spec.group) (eq .spec.scope "Namespaced") }}
    {{- $_ := set $parts .spec.group (append (get $parts .spec.group | default list) .spec.names.plural) }}
  {{- end }}
  {{- if .spec.conversion }}
    {{- $converted = append $converted .metadata.name }}
  {{- end }}
{{- end }}

{{- if .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Values.serviceAccount.name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kedge.labels" . | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kedge
  labels: {{- include "kedge.labels" . | nindent 4 }}
rules:
  {{- range $group, $names := $plurals }}
  - apiGroups: [{{ $group }}]
    resources: {{ sortAlpha $names | toJson }}
    verbs: [get, list, watch, patch]
  - apiGroups: [{{ $group }}]
    resources:
      {{- range sortAlpha $names }}
      - {{ . }}/status
      {{- end }}
    verbs: [patch]
  {{- end }}
  {{- if $clusterAPI }}
  # What goes with a Cluster. Only who may delete an object may give it an owner, too.
  {{- range $group, $names := $parts }}
  - apiGroups: [{{ $group }}]
    resources: {{ sortAlpha $names | toJson }}
    verbs: [delete]
  {{- end }}
  # What Kedge makes for a group of machines, or for an EKS Anywhere Cluster.
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    resources: [eksconfigs, kubeadmconfigs, kubeadmconfigtemplates, nodeadmconfigs]
    verbs: [create]
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters, machinedeployments, machinehealthchecks, machines, machinesets]
    verbs: [create]
  - apiGroups: [controlplane.cluster.x-k8s.io]
    resources: [kubeadmcontrolplanes]
    verbs: [create]
  - apiGroups: [etcd.cluster.x-k8s.io]
    resources: [etcdclusters]
    verbs: [create]
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [awsmachines, vsphereclusters, vspheremachines, vspheremachinetemplates]
    verbs: [create]
  # That of an EKS Anywhere Cluster's parts.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [create]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: {{ sortAlpha $converted | toJson }}
    verbs: [get, patch]
  {{- end }}
  - apiGroups: [ec2.services.k8s.aws]
    resources: [securitygroups, subnets]
    verbs: [list, watch]
  - apiGroups: [kms.services.k8s.aws]
    resources: [keys]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [ack-role-account-map, ack-role-team-map]
    verbs: [list, watch]
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [create]
  # These two find upstream's controllers, beside which Kedge does not run.
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [list]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames:
      - ack-eks.services.k8s.aws
      - eks.services.k8s.aws
      - ack-iam.services.k8s.aws
      - iam.services.k8s.aws
      {{- if $clusterAPI }}
      - controller-leader-election-capi
      - controller-leader-elect-capa
      - capv-controller-manager-runtime
      - kubeadm-bootstrap-manager-leader-election-capi
      - kubeadm-control-plane-manager-leader-election-capi
      - f64ae69e.eks.amazonaws.com
      {{- end }}
    verbs: [list]
{{- include "kedge.binding" (dict "top" . "kind" "ClusterRole" "name" "kedge") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kedge
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kedge.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [kedge]
    verbs: [get]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [kedge]
    verbs: [get, update]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  {{- if $clusterAPI }}
  # The keys of static identities, with a finalizer on each, and the webhook's authority.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch, patch, create]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [kedge-webhook]
    verbs: [update]
  {{- end }}
{{- include "kedge.binding" (dict "top" . "kind" "Role" "name" "kedge" "namespace" .Release.Namespace) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kedge-exports
  labels: {{- include "kedge.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [configmaps{{ if .Values.exportToSecrets }}, secrets{{ end }}]
    verbs: [get, patch]
  {{- if $clusterAPI }}
  # Kubeconfigs, user data, and the keys of kubeadm clusters.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create, delete]
  {{- end }}
{{- range include "kedge.watched" . | fromJsonArray | default (list "") }}
{{- include "kedge.binding" (dict "top" $ "kind" "ClusterRole" "name" "kedge-exports" "namespace" .) }}
{{- end }}
