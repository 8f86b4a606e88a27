# The objects that scenarios start from.
casts:
  eks:
    Cluster/tern: &cluster
      controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: AWSManagedControlPlane, name: tern}
      infrastructureRef: {apiGroup: &infrastructure infrastructure.cluster.x-k8s.io, kind: AWSManagedCluster, name: tern}
    AWSManagedCluster/tern: {}
    AWSManagedControlPlane/tern: &plane
      eksClusterName: tern
      region: eu-west-1
      version: v1.32.0
      network:
        vpc: {id: vpc-00000000000000000}
        subnets: [{id: &a subnet-0000000000000000a}, {id: &b subnet-0000000000000000b}]
        securityGroupOverrides: {node-eks-additional: sg-0000000000000000d}

  second-eks:
    Cluster/skua:
      <<: *cluster
      controlPlaneRef.name: skua
      infrastructureRef.name: skua
    AWSManagedCluster/skua: {}
    AWSManagedControlPlane/skua: {<<: *plane, eksClusterName: skua}

  secrets:
    Secret/one: {stringData: {first: one-first, second: one-second}}
    Secret/two: {stringData: {first: two-first, second: two-second}}

  managed-pool:
    MachinePool/web:
      clusterName: tern
      replicas: 1
      template.spec:
        clusterName: tern
        bootstrap: {dataSecretName: ""}
        infrastructureRef: {apiGroup: *infrastructure, kind: AWSManagedMachinePool, name: web}
    AWSManagedMachinePool/web: {eksNodegroupName: web, amiType: AL2023_x86_64_STANDARD, subnetIDs: [*a, *b]}

  pool:
    MachinePool/web:
      clusterName: tern
      replicas: 1
      template.spec:
        clusterName: tern
        bootstrap: {configRef: &nodeadm {apiGroup: &bootstrap bootstrap.cluster.x-k8s.io, kind: NodeadmConfig, name: web}}
        infrastructureRef: {apiGroup: *infrastructure, kind: AWSMachinePool, name: web}
    AWSMachinePool/web:
      awsLaunchTemplate: {instanceType: t3.large, iamInstanceProfile: nodes}
      maxSize: 3
      subnets: [{id: *a}]
    NodeadmConfig/web: {}

  machine:
    Machine/web:
      clusterName: tern
      bootstrap: {configRef: *nodeadm}
      infrastructureRef: {apiGroup: *infrastructure, kind: AWSMachine, name: web}
    AWSMachine/web: &instance {instanceType: t3.large, iamInstanceProfile: nodes, subnet: {id: *a}}
    NodeadmConfig/web: {}

  templates:
    AWSMachineTemplate/web: {template.spec: *instance}
    NodeadmConfigTemplate/web: {template: {}}

  deployment:
    MachineDeployment/web: &group
      clusterName: tern
      replicas: 1
      template.spec:
        clusterName: tern
        version: v1.32.0
        bootstrap: {configRef: {apiGroup: *bootstrap, kind: NodeadmConfigTemplate, name: web}}
        infrastructureRef: {apiGroup: *infrastructure, kind: AWSMachineTemplate, name: web}

  set:
    MachineSet/web: *group

  kubeadm:
    Cluster/tern:
      controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: tern}
      infrastructureRef: {apiGroup: *infrastructure, kind: VSphereCluster, name: tern}
    VSphereCluster/tern: {server: vcenter.example.com, controlPlaneEndpoint: {host: 192.0.2.10, port: 6443}}
    KubeadmControlPlane/tern: &members
      replicas: 1
      version: v1.33.4
      machineTemplate.spec.infrastructureRef: &plain {apiGroup: *infrastructure, kind: VSphereMachineTemplate, name: plain}
    VSphereMachineTemplate/plain:
      template.spec: &vm
        datacenter: dc
        template: /dc/vm/ubuntu
        datastore: disks
        resourcePool: /dc/host/rack/Resources
        network: {devices: [{networkName: lan, dhcp4: true}]}

  etcd:
    EtcdCluster/etcd: {<<: *members, metadata: {labels: {cluster.x-k8s.io/cluster-name: tern}}}

  vm:
    Machine/web:
      clusterName: tern
      version: v1.33.4
      bootstrap: {configRef: {apiGroup: *bootstrap, kind: KubeadmConfig, name: web}}
      infrastructureRef: {apiGroup: *infrastructure, kind: VSphereMachine, name: web}
    VSphereMachine/web: *vm
    KubeadmConfig/web: {}

  workers:
    MachineDeployment/web:
      <<: *group
      template.spec:
        clusterName: tern
        version: v1.33.4
        bootstrap: {configRef: {apiGroup: *bootstrap, kind: KubeadmConfigTemplate, name: web}}
        infrastructureRef: {<<: *plain, name: web}
    VSphereMachineTemplate/web: {template.spec: *vm}
    KubeadmConfigTemplate/web: {template: {}}

  anywhere:
    AnywhereCluster/tern:
      kubernetesVersion: "1.33"
      datacenterRef: {kind: VSphereDatacenterConfig, name: tern}
      clusterNetwork: {cniConfig: {cilium: {}}, pods: {cidrBlocks: [192.168.0.0/16]}, services: {cidrBlocks: [10.96.0.0/12]}}
      controlPlaneConfiguration:
        {count: 1, endpoint: {host: 192.0.2.10}, machineGroupRef: {kind: VSphereMachineConfig, name: plane}}
      workerNodeGroupConfigurations: [{name: web, count: 1, machineGroupRef: {kind: VSphereMachineConfig, name: web}}]
    VSphereDatacenterConfig/tern: {server: vcenter.example.com, datacenter: dc, network: lan}
    VSphereMachineConfig/plane: &config
      {osFamily: ubuntu, template: ubuntu, datastore: disks, resourcePool: rack/Resources}
    VSphereMachineConfig/web: *config
