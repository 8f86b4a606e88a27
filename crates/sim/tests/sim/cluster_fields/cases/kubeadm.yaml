scenarios:
  kubeadm-control-plane:
    casts: [kubeadm, secrets]
    prepare: [cni]
    steps:
      - KubeadmControlPlane/tern:
          machineTemplate: {use: [machines-in-place]}
          machineNaming.template: ["plane-{{ .random }}", {calls.CloneVM_Task.name: ~plane-}]
          machineTemplate.spec.infrastructureRef.name: [other, {lately.ReconfigVM_Task.spec.numCPUs: 6}]
          version: [v1.34.1, {inside.nodes.*.status.nodeInfo.kubeletVersion: v1.34.1}]
          kubeadmConfigSpec: {use: [cloud-init, kubeadm-commands, kubeadm-join, kubeadm-join-plane], child: KubeadmConfig}
        with: &other
          VSphereMachineTemplate/other:
            template.spec: {datacenter: dc, template: /dc/vm/ubuntu, numCPUs: 6, network: {devices: [{networkName: lan, dhcp4: true}]}}
      - for: 3
        KubeadmControlPlane/tern:
          kubeadmConfigSpec: {use: [kubeadm-discovery], child: KubeadmConfig}
      # Only the first machine of a cluster runs `kubeadm init`.
      - fresh: true
        replace: ["*"]
        KubeadmControlPlane/tern:
          kubeadmConfigSpec: {use: [kubeadm-cluster, kubeadm-etcd, kubeadm-init, kubeadm-init-node], child: KubeadmConfig}
      - with: {KubeadmControlPlane/tern: {kubeadmConfigSpec.clusterConfiguration.apiServer.extraArgs: [{name: v, value: "5"}]}}
        shows:
          inside.configmaps.kubeadm-config.data.ClusterConfiguration.apiServer.extraArgs.value: 5
          lately.Destroy_Task.#: 1

  kubeadm-elsewhere:
    long: true
    casts: [kubeadm]
    prepare: [cni]
    steps:
      # A second cluster, for which any pair of keys will do: it never comes up.
      - for: 2
        do: [{copy: [tern-etcd, skua-etcd]}, {copy: [tern-ca, skua-apiserver-etcd-client]}]
        with:
          VSphereCluster/skua: {server: vcenter.example.com, controlPlaneEndpoint.host: 192.0.2.20}
          KubeadmControlPlane/skua:
            version: v1.33.4
            machineTemplate.spec.infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: plain}
        then:
          Cluster/skua:
            controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: skua}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereCluster, name: skua}
        KubeadmControlPlane/skua:
          kubeadmConfigSpec: {use: [kubeadm-elsewhere, kubeadm-foreign-etcd], child: KubeadmConfig}

  kubeadm-cluster:
    long: true
    casts: [kubeadm]
    prepare: [cni]
    with: {Secret/login: {stringData: {username: ada, password: second password}}}
    steps:
      - for: 6
        do: [{password: second password}]
        VSphereCluster/tern:
          identityRef: [{kind: Secret, name: none}, given]
          identityRef.name: [login, &signed-in {VSphereCluster.tern.status.kedge.state: Ready}]
      - for: 11
        do: [{thumbprint: &new "22:22:22:22:22:22:22:22:22:22:22:22:22:22:22:22:22:22:22:22"}]
        with: {VSphereCluster/tern: {thumbprint: "11:11:11:11:11:11:11:11:11:11:11:11:11:11:11:11:11:11:11:11"}}
        VSphereCluster/tern:
          thumbprint: [*new, *signed-in]
      - with: {VSphereCluster/tern: {controlPlaneEndpoint.host: 192.0.2.99}}
        shows: {VSphereCluster.tern.status.kedge.warnings: ~spec.controlPlaneEndpoint.host has no effect}
      - fresh: true
        replace: ["*"]
        VSphereCluster/tern:
          server: [other.example.com, calls.CloneVM_Task.caller.account, ~account-changed]
          controlPlaneEndpoint.host: [192.0.2.20, {boot.ClusterConfiguration.controlPlaneEndpoint: ~192.0.2.20}]
          controlPlaneEndpoint.port: [7443, {boot.ClusterConfiguration.controlPlaneEndpoint: "~:7443"}]
      - replace: ["*"]
        Cluster/tern:
          clusterNetwork.apiServerPort: [8443, boot.InitConfiguration.localAPIEndpoint.bindPort]
          clusterNetwork.pods.cidrBlocks: [[10.244.0.0/16], boot.ClusterConfiguration.networking.podSubnet, fixed]
          clusterNetwork.serviceDomain: [tern.local, boot.ClusterConfiguration.networking.dnsDomain, fixed]
          clusterNetwork.services.cidrBlocks: [[10.128.0.0/16], boot.ClusterConfiguration.networking.serviceSubnet, fixed]
          controlPlaneEndpoint.host: [192.0.2.30, {boot.ClusterConfiguration.controlPlaneEndpoint: ~192.0.2.30}]
          controlPlaneEndpoint.port: [8443, {boot.ClusterConfiguration.controlPlaneEndpoint: "~:8443"}]

  kubeadm-workers:
    long: true
    casts: [kubeadm, workers, secrets]
    prepare: [cni]
    steps:
      - KubeadmConfigTemplate/web:
          template.metadata: [{labels: {tier: web}, annotations: {team: a}}, KubeadmConfig.*.metadata]
          template.spec: {use: [cloud-init, kubeadm-commands, kubeadm-join]}
      - {for: 3, KubeadmConfigTemplate/web: {template.spec: {use: [kubeadm-discovery]}}}

  kubeadm-rolls:
    long: true
    casts: [kubeadm]
    prepare: [cni]
    steps:
      - KubeadmControlPlane/tern:
          replicas: [3, {inside.nodes.*.#: 3}]
      - KubeadmControlPlane/tern:
          rollout.after: [NOW, {lately.Destroy_Task.#: 3}]
        shows: {lately: {rose: 1, fell: 0}}
      - KubeadmControlPlane/tern:
          kubeadmConfigSpec.verbosity: [2, given]
          rollout.strategy.rollingUpdate.maxSurge: [0, {lately: {rose: 0, fell: 1}}]
      # A machine is lost, and none that replaces it boots.
      - for: 30
        do: [{break: /dc/vm/ubuntu}, destroy]
        with: {KubeadmControlPlane/tern: {remediation: {maxRetry: 0, minHealthyPeriodSeconds: 86400, retryPeriodSeconds: 43200}}}
        KubeadmControlPlane/tern:
          remediation.maxRetry: [1, {KubeadmControlPlane.tern.status.kedge.waits.field: spec.remediation.retryPeriodSeconds}]
      - for: 5
        KubeadmControlPlane/tern:
          remediation.retryPeriodSeconds: [60, &replaced {lately.Destroy_Task.#: 1}]
      - {for: 30}
      - for: 5
        KubeadmControlPlane/tern:
          remediation.minHealthyPeriodSeconds: [60, *replaced]

  etcd:
    long: true
    casts: [kubeadm, etcd, secrets]
    prepare: [cni]
    steps:
      - with: *other
        EtcdCluster/etcd:
          machineTemplate: {use: [machines-in-place], except: [spec]}
          machineTemplate.spec.infrastructureRef.name: [other, {lately.ReconfigVM_Task.spec.numCPUs: 6}]
          version: [v1.33.5, boot.ClusterConfiguration.kubernetesVersion]
          kubeadmConfigSpec:
            use: [cloud-init, kubeadm-commands, kubeadm-etcd, kubeadm-elsewhere, kubeadm-init]
            except: [verbosity, initConfiguration.localAPIEndpoint]
          kubeadmConfigSpec.verbosity: [6, {boot.text: ~verbosity=6}]
      - replace: ["*"]
        EtcdCluster/etcd:
          kubeadmConfigSpec.initConfiguration.localAPIEndpoint:
            [{advertiseAddress: 0.0.0.0, bindPort: 6443}, boot.InitConfiguration.localAPIEndpoint]

  etcd-rolls:
    long: true
    casts: [kubeadm, etcd]
    prepare: [cni]
    steps:
      - EtcdCluster/etcd:
          replicas: [3, {EtcdCluster.etcd.status.endpoints.#: 3}]
      - EtcdCluster/etcd:
          rollout.after: [NOW, {lately.Destroy_Task.#: 4}]
        shows: {lately.fell: 0}
      - EtcdCluster/etcd:
          kubeadmConfigSpec.verbosity: [2, given]
          rollout.strategy.rollingUpdate.maxSurge: [0, {lately.fell: 1}]

  certificates:
    long: true
    casts: [kubeadm, etcd]
    prepare: [cni]
    with:
      KubeadmControlPlane/tern: &brief {kubeadmConfigSpec.clusterConfiguration.certificateValidityPeriodDays: 8}
      EtcdCluster/etcd: *brief
    steps:
      - for: 15
        do: [{wait: 1440}]
        KubeadmControlPlane/tern:
          rollout.before.certificatesExpiryDays: [7, {lately.Destroy_Task.caller.resource: ~tern-}]
      - for: 15
        EtcdCluster/etcd:
          rollout.before.certificatesExpiryDays: [7, {lately.Destroy_Task.caller.resource: ~etcd-}]
