# An EKS Anywhere cluster on vSphere: three control plane machines with stacked etcd, and two
# groups of workers.
#
#   kedge anywhere create cluster --sandbox -f examples/anywhere.yaml    rehearse it, with no vCenter
#   kedge anywhere delete cluster --sandbox harbor                       take it down again
#
# For a real vCenter, put in your own server, paths, endpoint and SSH key, and set
# EKSA_VSPHERE_USERNAME and EKSA_VSPHERE_PASSWORD. Leave out --sandbox, and name a new store with
# --state DIR, as a store that was used for a rehearsal stays a sandbox.
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: Cluster
metadata:
  name: harbor
spec:
  # To upgrade, raise this by one, name templates of that version, and run `upgrade cluster`.
  kubernetesVersion: "1.33"
  datacenterRef: {kind: VSphereDatacenterConfig, name: harbor}
  clusterNetwork:
    cniConfig:
      cilium: {}
    pods:
      cidrBlocks: [10.200.0.0/16]
    services:
      cidrBlocks: [10.96.0.0/16]
  controlPlaneConfiguration:
    count: 3
    # An unused address in the machines' network, outside its DHCP range.
    endpoint: {host: 198.51.100.10}
    machineGroupRef: {kind: VSphereMachineConfig, name: harbor-control}
  workerNodeGroupConfigurations:
  # Counts, labels and taints change in place, and replace no machine.
  - name: apps
    count: 2
    machineGroupRef: {kind: VSphereMachineConfig, name: harbor-workers}
  - name: ingress
    count: 1
    machineGroupRef: {kind: VSphereMachineConfig, name: harbor-workers}
    labels: {example.com/role: ingress}
    taints:
    - {key: example.com/role, value: ingress, effect: NoSchedule}
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: VSphereDatacenterConfig
metadata:
  name: harbor
spec:
  # Add its certificate's `thumbprint` if your system does not trust it.
  server: vcenter.example.com
  datacenter: west
  network: /west/network/kubernetes
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: VSphereMachineConfig
metadata:
  name: harbor-control
spec:
  osFamily: ubuntu
  template: /west/vm/templates/ubuntu-1-33
  datastore: /west/datastore/fast
  resourcePool: /west/host/main/Resources
  folder: /west/vm/harbor
  numCPUs: 2
  memoryMiB: 8192
  diskGiB: 40
  users:
  - name: admin
    sshAuthorizedKeys: [ssh-ed25519 AAAA replace-with-your-key]
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: VSphereMachineConfig
metadata:
  name: harbor-workers
spec:
  osFamily: ubuntu
  template: /west/vm/templates/ubuntu-1-33
  datastore: /west/datastore/fast
  resourcePool: /west/host/main/Resources
  folder: /west/vm/harbor
  numCPUs: 8
  memoryMiB: 32768
  diskGiB: 80
  users:
  - name: admin
    sshAuthorizedKeys: [ssh-ed25519 AAAA replace-with-your-key]
