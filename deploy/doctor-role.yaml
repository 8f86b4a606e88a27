# All that `kedge doctor` reads. It works with less, and says what it could not see.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kedge-doctor
rules:
  - apiGroups:
      - cluster.x-k8s.io
      - addons.cluster.x-k8s.io
      - bootstrap.cluster.x-k8s.io
      - clusterctl.cluster.x-k8s.io
      - controlplane.cluster.x-k8s.io
      - etcd.cluster.x-k8s.io
      - etcdcluster.cluster.x-k8s.io
      - infrastructure.cluster.x-k8s.io
      - ipam.cluster.x-k8s.io
      - operator.cluster.x-k8s.io
      - runtime.cluster.x-k8s.io
      - anywhere.eks.amazonaws.com
      - packages.eks.amazonaws.com
      - services.k8s.aws
      - ec2.services.k8s.aws
      - eks.services.k8s.aws
      - iam.services.k8s.aws
      - kms.services.k8s.aws
    resources: ["*"]
    verbs: [list]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [list]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    verbs: [list]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [list]
  - apiGroups: [""]
    resources: [events, pods, services]
    verbs: [list]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
---
# For expiry dates and the Nodes of workload clusters. Whoever has it can read every Secret, and so
# administer those clusters.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kedge-doctor-secrets
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list]
