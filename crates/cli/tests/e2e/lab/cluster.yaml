apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: Cluster
metadata:
  name: dock
  annotations:
    kedge/cloud-controller: none
spec:
  kubernetesVersion: "1.33"
  datacenterRef: {kind: VSphereDatacenterConfig, name: dock}
  clusterNetwork:
    cniConfig: {cilium: {}}
    pods: {cidrBlocks: [192.168.0.0/16]}
    services: {cidrBlocks: [10.96.0.0/12]}
  controlPlaneConfiguration:
    count: 1
    endpoint: {host: 10.77.0.10}
    machineGroupRef: {kind: VSphereMachineConfig, name: dock}
  workerNodeGroupConfigurations:
  - name: md-0
    count: 1
    machineGroupRef: {kind: VSphereMachineConfig, name: dock}
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: VSphereDatacenterConfig
metadata:
  name: dock
spec:
  server: 10.77.0.1
  thumbprint: "THUMBPRINT"
  datacenter: DC0
  network: /DC0/network/VM Network
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: VSphereMachineConfig
metadata:
  name: dock
spec:
  osFamily: ubuntu
  template: /DC0/vm/ubuntu-1.33
  datastore: /DC0/datastore/LocalDS_0
  resourcePool: /DC0/host/DC0_C0/Resources
  users:
  - name: sailor
    sshAuthorizedKeys:
    - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA lab
