apiVersion: v1
kind: ServiceAccount
metadata: {name: cilium, namespace: {{ .Release.Namespace }} }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: cilium}
rules:
- {apiGroups: [""], resources: [nodes], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: cilium}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cilium}
subjects:
- {kind: ServiceAccount, name: cilium, namespace: {{ .Release.Namespace }} }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: cilium, namespace: {{ .Release.Namespace }} }
spec:
  selector:
    matchLabels: {k8s-app: cilium}
  template:
    metadata:
      labels: {k8s-app: cilium}
    spec:
      serviceAccountName: cilium
      hostNetwork: true
      terminationGracePeriodSeconds: 1
      tolerations:
      - operator: Exists
      containers:
      - name: agent
        image: {{ .Values.image.repository }}:{{ .Values.image.tag }}
        env:
        - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
        securityContext:
          capabilities: {add: [NET_ADMIN]}
        volumeMounts:
        - {name: configuration, mountPath: /etc/cni/net.d}
      volumes:
      - {name: configuration, hostPath: {path: /etc/cni/net.d}}
