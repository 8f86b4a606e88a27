# Put your own values where a comment asks for them. As it is, this runs only with --sandbox.
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: Cluster
metadata:
  name: "NAME"
spec:
  kubernetesVersion: "1.33"
  managementCluster:
    name: "NAME"
  datacenterRef:
    kind: VSphereDatacenterConfig
    name: "NAME"
  clusterNetwork:
    cniConfig:
      cilium: {}
    pods:
      cidrBlocks:
      - 192.168.0.0/16
    services:
      cidrBlocks:
      - 10.96.0.0/12
  controlPlaneConfiguration:
    count: 2
    endpoint:
      host: 192.0.2.10 # an unused address in the machines' network, outside its DHCP range
    machineGroupRef:
      kind: VSphereMachineConfig
      name: "NAME-cp"
  externalEtcdConfiguration:
    count: 3
    machineGroupRef:
      kind: VSphereMachineConfig
      name: "NAME-etcd"
  workerNodeGroupConfigurations:
  - name: md-0
    count: 2
    machineGroupRef:
      kind: VSphereMachineConfig
      name: "NAME"
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: VSphereDatacenterConfig
metadata:
  name: "NAME"
spec:
  server: vcenter.example.com # your vCenter
  thumbprint: "" # its certificate's digest, unless your system trusts it
  insecure: false
  datacenter: example # your datacenter
  network: /example/network/example # the machines' network, which has DHCP
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: VSphereMachineConfig
metadata:
  name: "NAME-cp"
spec:
  osFamily: ubuntu # or redhat
  template: /example/vm/ubuntu-1-33 # your template, for that Kubernetes version
  datastore: /example/datastore/example # your datastore
  resourcePool: /example/host/example/Resources # your resource pool
  folder: "/example/vm/NAME" # a folder for the machines
  numCPUs: 2
  memoryMiB: 8192
  diskGiB: 25
  users:
  - name: capv
    sshAuthorizedKeys: [] # your public keys
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: VSphereMachineConfig
metadata:
  name: "NAME-etcd"
spec:
  osFamily: ubuntu # or redhat
  template: /example/vm/ubuntu-1-33 # your template, for that Kubernetes version
  datastore: /example/datastore/example # your datastore
  resourcePool: /example/host/example/Resources # your resource pool
  folder: "/example/vm/NAME" # a folder for the machines
  numCPUs: 2
  memoryMiB: 8192
  diskGiB: 25
  users:
  - name: capv
    sshAuthorizedKeys: [] # your public keys
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: VSphereMachineConfig
metadata:
  name: "NAME"
spec:
  osFamily: ubuntu # or redhat
  template: /example/vm/ubuntu-1-33 # your template, for that Kubernetes version
  datastore: /example/datastore/example # your datastore
  resourcePool: /example/host/example/Resources # your resource pool
  folder: "/example/vm/NAME" # a folder for the machines
  numCPUs: 2
  memoryMiB: 8192
  diskGiB: 25
  users:
  - name: capv
    sshAuthorizedKeys: [] # your public keys
