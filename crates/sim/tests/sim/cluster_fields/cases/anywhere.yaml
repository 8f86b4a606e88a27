scenarios:
  anywhere-in-place:
    casts: [anywhere]
    steps:
      - AnywhereCluster/tern:
          clusterNetwork.cniConfig.cilium:
            - {cniExclusive: false, egressMasqueradeInterfaces: eth0, helmValues: {debug: {enabled: true}}, routingMode: direct,
               ipv4NativeRoutingCIDR: 10.0.0.0/8, ipv6NativeRoutingCIDR: "fd00::/8", policyEnforcementMode: always}
            - inside.configmaps.cilium-config.data.values:
                {cni.exclusive: false, egressMasqueradeInterfaces: eth0, debug.enabled: true, routingMode: native,
                 ipv4NativeRoutingCIDR: 10.0.0.0/8, ipv6NativeRoutingCIDR: "fd00::/8", policyEnforcementMode: always}
          machineHealthCheck:
            - {maxUnhealthy: 31%, nodeStartupTimeout: 11m, unhealthyMachineTimeout: 6m}
            - MachineHealthCheck.*.spec:
                {remediation.triggerIf.unhealthyLessThanOrEqualTo: 31%, checks: {nodeStartupTimeoutSeconds: 660, unhealthyNodeConditions.timeoutSeconds: 360}}
          controlPlaneConfiguration.labels: [{tier: plane}, inside.nodes.*.metadata.labels]
          controlPlaneConfiguration.taints: [[{key: plane, value: a, effect: NoExecute}], inside.nodes.*.spec.taints]
          workerNodeGroupConfigurations.0.count: [2, {inside.nodes.*.#: 3}]
          workerNodeGroupConfigurations.0.labels: [{tier: web}, inside.nodes.*.metadata.labels]
          workerNodeGroupConfigurations.0.taints: [[{key: web, value: b, effect: PreferNoSchedule}], inside.nodes.*.spec.taints]
          workerNodeGroupConfigurations.0.upgradeRolloutStrategy.rollingUpdate:
            [{maxSurge: 3, maxUnavailable: 2}, MachineDeployment.tern-web.spec.rollout.strategy.rollingUpdate]
          controlPlaneConfiguration.upgradeRolloutStrategy.rollingUpdate:
            [{maxSurge: 1}, KubeadmControlPlane.tern.spec.rollout.strategy.rollingUpdate]
      - AnywhereCluster/tern:
          controlPlaneConfiguration.machineHealthCheck:
            - {maxUnhealthy: 32%, nodeStartupTimeout: 12m, unhealthyMachineTimeout: 7m}
            - MachineHealthCheck.tern-kcp-unhealthy.spec:
                {remediation.triggerIf.unhealthyLessThanOrEqualTo: 32%, checks: {nodeStartupTimeoutSeconds: 720, unhealthyNodeConditions.timeoutSeconds: 420}}
          workerNodeGroupConfigurations.0.machineHealthCheck:
            - {maxUnhealthy: 33%, nodeStartupTimeout: 13m, unhealthyMachineTimeout: 8m}
            - MachineHealthCheck.tern-web-worker-unhealthy.spec:
                {remediation.triggerIf.unhealthyLessThanOrEqualTo: 33%, checks: {nodeStartupTimeoutSeconds: 780, unhealthyNodeConditions.timeoutSeconds: 480}}
          workerNodeGroupConfigurations.0.autoscalingConfiguration:
            - {minCount: 1, maxCount: 7}
            - MachineDeployment.tern-web.metadata.annotations:
                {cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: 1, cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: 7}
          managementCluster.name: [skua, {inside.networkpolicies: null}]
        VSphereDatacenterConfig/tern:
          thumbprint: ["11:11:11:11:11:11:11:11:11:11:11:11:11:11:11:11:11:11:11:11", VSphereCluster.tern.spec.thumbprint]
      - VSphereDatacenterConfig/tern:
          insecure: [true, inside.configmaps.vsphere-cloud-config.data.*.global.insecureFlag]
      - for: 3
        with: {AnywhereCluster/tern: {clusterNetwork.cniConfig.cilium: {skipUpgrade: true, egressMasqueradeInterfaces: eth1}}}
        AnywhereCluster/tern:
          clusterNetwork.cniConfig.cilium.skipUpgrade: [false, {inside.configmaps.cilium-config.data.values.egressMasqueradeInterfaces: eth1}]

  anywhere-rolls:
    long: true
    casts: [anywhere]
    steps:
      - with:
          OIDCConfig/staff: {clientId: first, issuerUrl: "https://first.example.com"}
          VSphereMachineConfig/large: &large {osFamily: ubuntu, template: ubuntu, datastore: disks, resourcePool: rack/Resources, numCPUs: 12}
          Secret/eksa-system/registry-credentials: {stringData: {username: ada, password: secret}}
        AnywhereCluster/tern:
          clusterNetwork.dns.resolvConf.path: [/etc/resolv.ours, boot.JoinConfiguration.nodeRegistration.kubeletExtraArgs.value]
          controlPlaneConfiguration.apiServerExtraArgs:
            [{v: "4"}, {inside.configmaps.kubeadm-config.data.ClusterConfiguration.apiServer.extraArgs: {name: v, value: 4}}]
          controlPlaneConfiguration.auditPolicyContent: ["kind: Policy\nrules: [{level: Request}]\n", {boot.Policy.rules.level: Request}]
          controlPlaneConfiguration.certSans: [[api.example.com], inside.configmaps.kubeadm-config.data.ClusterConfiguration.apiServer.certSANs]
          controlPlaneConfiguration.kubeletConfiguration: [{maxPods: 31}, boot.KubeletConfiguration]
          controlPlaneConfiguration.machineGroupRef.name: [large, {world.*.vsphere.machines.*.cpus: 12}]
          etcdEncryption:
            - [{resources: [secrets], providers: [{kms: {name: vault, socketListenAddress: "unix:///run/kms/socket", cachesize: 50, timeout: 9s}}]}]
            - boot.EncryptionConfiguration.resources:
                {resources: [secrets], providers.kms: {name: vault, endpoint: "unix:///run/kms/socket", cachesize: 50, timeout: 9s}}
          identityProviderRefs.0.kind: [OIDCConfig, given]
          identityProviderRefs.0.name: [staff, {inside.configmaps.kubeadm-config.data.ClusterConfiguration.apiServer.extraArgs.value: first}]
          podIamConfig.serviceAccountIssuer:
            ["https://issuer.example.com", inside.configmaps.kubeadm-config.data.ClusterConfiguration.apiServer.extraArgs.value]
          proxyConfiguration:
            - {httpProxy: "http://plain.example.com", httpsProxy: "http://safe.example.com", noProxy: [near.example.com]}
            - boot.text: ["~HTTP_PROXY=http://plain.example.com", "~HTTPS_PROXY=http://safe.example.com", "~,near.example.com,"]
          registryMirrorConfiguration:
            - endpoint: mirror.example.com
              port: "5000"
              authenticate: true
              insecureSkipVerify: true
              caCertContent: "-----BEGIN CERTIFICATE-----MIRROR-----END CERTIFICATE-----"
              ociNamespaces: [{registry: quay.example.com, namespace: copies}]
            - boot.text: [~//mirror.example.com, "~:5000/", ~Basic YWRhOnNlY3JldA==, ~skip_verify = true, ~-MIRROR-,
                          ~certs.d/quay.example.com/hosts.toml, ~/v2/copies]
          workerNodeGroupConfigurations.0.kubeletConfiguration: [{maxPods: 32}, boot.KubeletConfiguration]
        VSphereMachineConfig/web:
          datastore: [fast, {calls.CloneVM_Task.spec.location.datastore: /dc/datastore/fast}]
          diskGiB: [31, world.*.vsphere.machines.*.disksGiB]
          folder: [teams, {world.*.vsphere.machines.*.folder: /dc/vm/teams}]
          hostOSConfiguration.certBundles:
            - [{name: ours, data: &certificate "-----BEGIN CERTIFICATE-----OURS-----END CERTIFICATE-----"}]
            - boot.write_files: {path: /usr/local/share/ca-certificates/ours.crt, content: *certificate}
          hostOSConfiguration.ntpConfiguration.servers: [[time.example.com], boot.ntp.servers]
          memoryMiB: [4096, world.*.vsphere.machines.*.memoryMiB]
          networks: [[lan, storage], world.*.vsphere.machines.*.networks]
          numCPUs: [6, world.*.vsphere.machines.*.cpus]
          resourcePool: [/dc/host/rack/Resources/teams, calls.CloneVM_Task.spec.location.pool]
          tags: [["urn:tag:web"], {calls.AttachTag: "~urn:tag:web"}]
          template: [other, world.*.vsphere.machines.*.template]
          users: [[{name: ada, sshAuthorizedKeys: [ssh-ed25519 AAAA]}], {boot.users: {name: ada, ssh_authorized_keys: ssh-ed25519 AAAA}}]
      - OIDCConfig/staff:
          clientId: [second, {inside.configmaps.kubeadm-config.data.*.apiServer.extraArgs: {name: oidc-client-id, value: second}}]
          groupsClaim: [teams, {inside.configmaps.kubeadm-config.data.*.apiServer.extraArgs: {name: oidc-groups-claim, value: teams}}]
          groupsPrefix: [team-, {inside.configmaps.kubeadm-config.data.*.apiServer.extraArgs: {name: oidc-groups-prefix, value: team-}}]
          issuerUrl: ["https://id.example.com", {inside.configmaps.kubeadm-config.data.*.apiServer.extraArgs: {name: oidc-issuer-url, value: ~//id.}}]
          requiredClaims: [[{claim: org, value: ours}], {inside.configmaps.kubeadm-config.data.*.apiServer.extraArgs: {name: oidc-required-claim, value: org=ours}}]
          usernameClaim: [mail, {inside.configmaps.kubeadm-config.data.*.apiServer.extraArgs: {name: oidc-username-claim, value: mail}}]
          usernamePrefix: [sso-, {inside.configmaps.kubeadm-config.data.*.apiServer.extraArgs: {name: oidc-username-prefix, value: sso-}}]
        AnywhereCluster/tern:
          controlPlaneConfiguration.skipLoadBalancerDeployment: [true, {KubeadmConfig.*.spec.files.path: "!kube-vip"}]
          kubernetesVersion: ["1.34", {inside.nodes.*.status.nodeInfo.kubeletVersion: ~v1.34}]
        VSphereMachineConfig/web:
          diskGiB: [0, given]
          cloneMode: [linkedClone, {calls.CloneVM_Task.spec.location.diskMoveType: createNewChildDiskBacking}]

  anywhere-groups:
    long: true
    casts: [anywhere]
    with:
      AnywhereCluster/tern: {eksaVersion: v0.25.0}
      VSphereMachineConfig/large: *large
      VSphereDatacenterConfig/tern:
        failureDomains: [{name: east, computeCluster: rack, resourcePool: Resources, datastore: disks, folder: east, network: lan}]
    steps:
      - AnywhereCluster/tern:
          eksaVersion: [v0.26.0, {inside.daemonsets.cilium.spec.template.spec.containers.image: "~:v1.18.0"}]
          workerNodeGroupConfigurations.0.failureDomains: [[east], {world.*.vsphere.machines.*.folder: /dc/vm/east}]
          workerNodeGroupConfigurations.1.count: [1, given]
          workerNodeGroupConfigurations.1.name: [jobs, {inside.nodes.*.metadata.name: ~tern-jobs-}]
          workerNodeGroupConfigurations.1.kubernetesVersion: ["1.32", {inside.nodes.*.status.nodeInfo.kubeletVersion: ~v1.32}]
          workerNodeGroupConfigurations.1.machineGroupRef.name: [large, {world.*.vsphere.machines.*.cpus: 12}]
      # Only to have the sandbox take these places to exist
      - with:
          VSphereMachineConfig/places: {<<: *large, datastore: far, resourcePool: /dc/host/hall/Resources/teams, networks: [wan]}
          AnywhereCluster/tern: {workerNodeGroupConfigurations.0.failureDomains: [west]}
        VSphereDatacenterConfig/tern:
          failureDomains.0.name: [west, {lately.CloneVM_Task.#: 1}]
          failureDomains.0.computeCluster: [hall, {calls.CloneVM_Task.spec.location.pool: ~/hall/}]
          failureDomains.0.resourcePool: [teams, {calls.CloneVM_Task.spec.location.pool: ~/Resources/teams}]
          failureDomains.0.datastore: [far, {calls.CloneVM_Task.spec.location.datastore: /dc/datastore/far}]
          failureDomains.0.folder: [west, {world.*.vsphere.machines.*.folder: /dc/vm/west}]
          failureDomains.0.network: [wan, world.*.vsphere.machines.*.networks]

  anywhere-fixed:
    long: true
    casts: [anywhere]
    steps:
      - replace: ["*"]
        AnywhereCluster/tern:
          clusterNetwork.nodes.cidrMaskSize: [26, {boot.ClusterConfiguration.controllerManager.extraArgs.value: 26}, fixed]
          clusterNetwork.pods.cidrBlocks: [[10.244.0.0/16], boot.ClusterConfiguration.networking.podSubnet, fixed]
          clusterNetwork.services.cidrBlocks: [[10.128.0.0/16], boot.ClusterConfiguration.networking.serviceSubnet, fixed]
          controlPlaneConfiguration.endpoint.host: [192.0.2.20, {boot.ClusterConfiguration.controlPlaneEndpoint: "192.0.2.20:6443"}, fixed]
        VSphereDatacenterConfig/tern:
          datacenter: [north, {world.*.vsphere.machines.*.folder: ~/north/}, fixed]
          network: [wan, world.*.vsphere.machines.*.networks, fixed]
          server: [other.example.com, calls.CloneVM_Task.caller.account, fixed]
        VSphereMachineConfig/web:
          hostOSConfiguration.certBundles: [[{name: ours, data: *certificate}], given]
          osFamily: [redhat, {boot.runcmd: update-ca-trust extract}, fixed]
          storagePolicyName: [gold, {calls.CloneVM_Task.spec.location.profile.profileId.#: 1}, fixed]
      - with: {VSphereDatacenterConfig/other: {server: other.example.com, datacenter: north, network: wan, insecure: true}}
        AnywhereCluster/tern:
          datacenterRef.name: [other, {inside.configmaps.vsphere-cloud-config.data.*.global.insecureFlag: true}]

  anywhere-counts:
    long: true
    casts: [anywhere]
    with:
      AnywhereCluster/tern: {externalEtcdConfiguration: {count: 1, machineGroupRef: {kind: VSphereMachineConfig, name: plane}}}
      VSphereMachineConfig/large: *large
    steps:
      - AnywhereCluster/tern:
          controlPlaneConfiguration.count: [2, {inside.nodes.*.#: 3}]
          externalEtcdConfiguration.count: [3, {EtcdCluster.tern-etcd.status.endpoints.#: 3}]
          externalEtcdConfiguration.machineGroupRef.name: [large, {world.*.vsphere.machines.*.cpus: 12}]

  anywhere-bundles:
    long: true
    casts: [anywhere]
    with:
      AnywhereCluster/tern: {bundlesRef: {name: first, namespace: eksa-system}}
      Bundles/eksa-system/first:
        versionsBundles:
          - &bundle
            kubeVersion: "1.33"
            eksD: {name: kubernetes-1-33-eks-1, manifestUrl: "https://releases.sandbox.invalid/distro/33"}
            vSphere: {kubeVip: {uri: "first.example.com/kube-vip:v1.0.0"}, manager: {uri: "first.example.com/manager:v1.33.0"}}
            cilium:
              version: v1.17.0
              cilium: {uri: "first.example.com/cilium:v1.17.0"}
              operator: {uri: "first.example.com/operator:v1.17.0"}
              helmChart: {uri: "first.example.com/chart:1.17.0"}
    steps:
      - Bundles/eksa-system/first:
          versionsBundles.0.cilium.cilium.uri: ["ours.example.com/cilium:v1.17.0", inside.daemonsets.cilium.spec.template.spec.containers.image]
          versionsBundles.0.cilium.helmChart.uri: ["ours.example.com/chart:1.17.1", {calls.Render.chart: "oci://ours.example.com/chart"}]
          versionsBundles.0.cilium.operator.uri:
            ["ours.example.com/operator:v1.17.0", inside.deployments.cilium-operator.spec.template.spec.containers.image]
          versionsBundles.0.cilium.version: [v1.18.0, {inside.configmaps.cilium-config.data.values.upgradeCompatibility: "1.17"}]
          versionsBundles.0.eksD.manifestUrl: ["https://ours.example.com/kubernetes-1-33.yaml", {calls.Get.caller.account: ours.example.com}]
          versionsBundles.0.eksD.name: [kubernetes-1-33-eks-2, AnywhereCluster.tern.status.eksdReleaseRef.name]
          versionsBundles.0.vSphere.kubeVip.uri: ["ours.example.com/kube-vip:v1.0.0", boot.Pod.spec.containers.image]
          versionsBundles.0.vSphere.manager.uri: ["ours.example.com/manager:v1.33.0", inside.daemonsets.*.spec.template.spec.containers.image]
      - for: 1
        Bundles/eksa-system/first:
          versionsBundles.0.kubeVersion: ["1.32", {AnywhereCluster.tern.status.kedge.waits.message: ~has no Kubernetes 1.33}]
      - for: 1
        with:
          Bundles/eksa-system/second: {versionsBundles: [*bundle], versionsBundles.0.eksD.name: kubernetes-1-33-eks-3}
          Bundles/fleet/second: {versionsBundles: [*bundle], versionsBundles.0.eksD.name: kubernetes-1-33-eks-4}
        AnywhereCluster/tern:
          bundlesRef.name: [second, {AnywhereCluster.tern.status.eksdReleaseRef.name: kubernetes-1-33-eks-3}]
      - for: 1
        AnywhereCluster/tern:
          bundlesRef.namespace: [fleet, {AnywhereCluster.tern.status.eksdReleaseRef.name: kubernetes-1-33-eks-4}]
