# What the loader refuses, and what it says has no effect.
sets:
  members:
    machineTemplate.spec.infrastructureRef.kind: [DockerMachineTemplate, refused]
    rollout.strategy.type: [OnDelete, refused]
  machine-groups:
    bootstrap.configRef.apiGroup: [example.com, refused]
    infrastructureRef.apiGroup: [example.com, refused]
  group:
    bootstrap.configRef: [{apiGroup: bootstrap.cluster.x-k8s.io, kind: NodeadmConfigTemplate}, given]
    infrastructureRef: [{apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate}, given]
    providerID: refused
  no-metadata-tags:
    instanceMetadataOptions.instanceMetadataTags: [enabled, refused]
  aws-machine:
    dynamicHostAllocation: refused
    elasticIpPool: refused
    ignition: refused
  kubeadm-host:
    diskSetup.filesystems.0.replaceFS: refused
    diskSetup.partitions.0.diskLayout: refused
    files.0.contentFormat: refused
    format: [ignition, refused]
    ignition: refused
    initConfiguration.bootstrapTokens: refused
    joinConfiguration.discovery.bootstrapToken.token: refused
    joinConfiguration.discovery.file: refused
    joinConfiguration.discovery.tlsBootstrapToken: refused
  vsphere-machine:
    cryptoKeyID: refused
    cryptoProfile: refused
    failureDomain: refused
    ftEncryptionMode: refused
    migrateEncryption: refused
    namingStrategy: refused
    network.devices.0.addressesFromPools: refused
    network.preferredAPIServerCidr: refused
    os: [Windows, refused]
    pciDevices: refused
    resources: refused
  anywhere-group:
    machineGroupRef.kind: [CloudStackMachineConfig, refused]
    taints.0.timeAdded: refused
    upgradeRolloutStrategy.type: [InPlace, refused]

loader:
  # The groups of references
  - Cluster:
      controlPlaneRef: [{apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane}, given]
      controlPlaneRef.apiGroup: [example.com, refused]
      infrastructureRef: [{apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereCluster}, given]
      infrastructureRef.apiGroup: [example.com, refused]
    Machine:
      bootstrap.configRef: &config [{apiGroup: bootstrap.cluster.x-k8s.io, kind: NodeadmConfig}, given]
      infrastructureRef: [{apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachine}, given]
      .: {use: [machine-groups]}
    MachinePool:
      template.spec.bootstrap.configRef: *config
      template.spec.infrastructureRef: [{apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool}, given]
      template.spec: {use: [machine-groups]}
    MachineDeployment: {template.spec: {use: [group, machine-groups]}}
    MachineSet: {template.spec: {use: [group, machine-groups]}}
    KubeadmControlPlane: &member-group
      machineTemplate.spec.infrastructureRef: [{apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate}, given]
      machineTemplate.spec.infrastructureRef.apiGroup: [example.com, refused]
    EtcdCluster: *member-group

  # Their kinds, and the other fields that have one possible value
  - Cluster:
      controlPlaneRef.kind: [RKE2ControlPlane, refused]
      infrastructureRef.kind: [AWSCluster, refused]
    Machine:
      infrastructureRef.kind: [DockerMachine, refused]
    MachinePool: &in-cluster
      clusterName: [tern, given]
      template.spec.clusterName: [skua, refused]
      template.spec.infrastructureRef.kind: [DockerMachineTemplate, refused]
    MachineDeployment: *in-cluster
    MachineSet: *in-cluster
    KubeadmControlPlane: {.: {use: [members]}}
    EtcdCluster: {.: {use: [members]}}
    AWSMachinePool:
      refreshPreferences.strategy: [ReplaceRootVolume, refused]

  - Cluster:
      topology: refused
    MachineHealthCheck:
      remediation.templateRef: refused
    AWSManagedControlPlane:
      bastion.enabled: refused
      bastion.allowedCIDRBlocks: warns
      bastion.ami: warns
      bastion.disableIngressRules: warns
      bastion.instanceType: warns
      network.subnets.0.parentZoneName: refused
      network.subnets.0.zoneType: [local-zone, refused]
      network.vpc.carrierGatewayId: refused
      network.vpc.elasticIpPool: refused
      network.vpc.ipamPool: refused
      network.vpc.ipv6.cidrBlock: ["2001:db8::/56", refused]
      network.vpc.ipv6.ipamPool: refused
      network.vpc.ipv6.poolId: refused
    AWSManagedMachinePool:
      awsLaunchTemplate: {use: [no-metadata-tags]}
      awsLaunchTemplate.iamInstanceProfile: [nodes, refused]
    AWSMachinePool:
      awsLaunchTemplate: {use: [no-metadata-tags]}
      ignition: refused
    AWSMachine: {.: {use: [aws-machine, no-metadata-tags]}}
    AWSMachineTemplate:
      template.spec: {use: [aws-machine, no-metadata-tags]}
      template.spec.instanceID: refused
      template.spec.providerID: refused

  - KubeadmConfig: {.: {use: [kubeadm-host]}}
    KubeadmControlPlane:
      kubeadmConfigSpec: {use: [kubeadm-host]}
    KubeadmConfigTemplate:
      template.spec: {use: [kubeadm-host], except: [initConfiguration]}
      template.spec.clusterConfiguration: warns
      template.spec.initConfiguration: warns
      template.spec.joinConfiguration.controlPlane: refused
    EtcdCluster:
      kubeadmConfigSpec: {use: [kubeadm-host], except: [joinConfiguration]}
      kubeadmConfigSpec.clusterConfiguration.etcd.external: refused
      kubeadmConfigSpec.clusterConfiguration.apiServer: warns
      kubeadmConfigSpec.clusterConfiguration.caCertificateValidityPeriodDays: warns
      kubeadmConfigSpec.clusterConfiguration.controllerManager: warns
      kubeadmConfigSpec.clusterConfiguration.dns: warns
      kubeadmConfigSpec.clusterConfiguration.scheduler: warns
      kubeadmConfigSpec.initConfiguration.nodeRegistration.ignorePreflightErrors: warns
      kubeadmConfigSpec.initConfiguration.nodeRegistration.imagePullPolicy: warns
      kubeadmConfigSpec.initConfiguration.nodeRegistration.imagePullSerial: warns
      kubeadmConfigSpec.initConfiguration.nodeRegistration.taints: warns
      kubeadmConfigSpec.initConfiguration.skipPhases: warns
      kubeadmConfigSpec.joinConfiguration: warns
      machineTemplate.spec.deletion: warns
      machineTemplate.spec.readinessGates: warns
      machineTemplate.spec.taints: warns
    VSphereCluster:
      clusterModules: refused
      disableClusterModule: [false, refused]
      failureDomainSelector: refused
      identityRef.kind: [VSphereClusterIdentity, refused]
    VSphereMachine: {.: {use: [vsphere-machine]}}
    VSphereMachineTemplate:
      template.spec: {use: [vsphere-machine]}
      template.spec.network.devices.0.ipAddrs: refused
      template.spec.network.devices.0.macAddr: refused
      template.spec.providerID: refused

  - AnywhereCluster:
      bundlesRef.apiVersion: [example.com/v1, warns]
      clusterNetwork.cni: [kindnetd, refused]
      clusterNetwork.cniConfig.kindnetd: refused
      controlPlaneConfiguration: {use: [anywhere-group]}
      controlPlaneConfiguration.skipAdmissionForSystemResources: refused
      datacenterRef.kind: [DockerDatacenterConfig, refused]
      externalEtcdConfiguration.machineGroupRef.kind: [CloudStackMachineConfig, refused]
      gitOpsRef: refused
      identityProviderRefs.0.kind: [AWSIamConfig, refused]
      licenseToken: warns
      packages.controller: refused
      packages.cronjob: refused
      packages.disable: [false, refused]
      workerNodeGroupConfigurations.0: {use: [anywhere-group]}
    VSphereMachineConfig:
      hostOSConfiguration.bottlerocketConfiguration: refused
