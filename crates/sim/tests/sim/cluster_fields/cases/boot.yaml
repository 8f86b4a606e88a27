# What a machine boots with.
sets:
  cloud-init:
    files:
      - - {path: /etc/motd, content: aGVsbG8=, encoding: base64, owner: "adm:adm", permissions: "0640", append: true}
        - {path: /etc/token, contentFrom: {secret: {name: two, key: second}}}
      - boot.write_files:
          - {path: /etc/motd, content: aGVsbG8=, encoding: base64, owner: "adm:adm", permissions: "0640", append: true}
          - {path: /etc/token, content: two-second}
    users:
      - - {name: ada, gecos: Ada, groups: wheel, homeDir: /srv/ada, inactive: true, lockPassword: false, passwd: hash,
           primaryGroup: staff, shell: /bin/zsh, sshAuthorizedKeys: [ssh-ed25519 AAAA], sudo: ALL=(ALL) ALL}
        - {name: bob, passwdFrom: {secret: {name: one, key: first}}}
      - boot.users:
          - {name: ada, gecos: Ada, groups: wheel, homedir: /srv/ada, expiredate: "1970-01-02", lock_passwd: false, passwd: hash,
             primary_group: staff, shell: /bin/zsh, ssh_authorized_keys: [ssh-ed25519 AAAA], sudo: ALL=(ALL) ALL}
          - {name: bob, passwd: one-first}
    diskSetup.filesystems:
      - [{device: /dev/sdb, filesystem: xfs, label: data, partition: auto, overwrite: true, extraOpts: [-K]}]
      - boot.fs_setup: {device: /dev/sdb, filesystem: xfs, label: data, partition: auto, overwrite: true, extra_opts: [-K]}
    diskSetup.partitions.0.device: [/dev/sdb, {boot.disk_setup: ~/dev/sdb}]
    diskSetup.partitions.0.layout: [true, boot.disk_setup.*.layout]
    diskSetup.partitions.0.overwrite: [true, boot.disk_setup.*.overwrite]
    diskSetup.partitions.0.tableType: [gpt, boot.disk_setup.*.table_type]
    mounts: [[[LABEL=data, /data]], boot.mounts]
    ntp: [{enabled: true, servers: [time.example.com]}, boot.ntp]

  eks-config:
    apiRetryAttempts: [7, {boot.runcmd: ~--aws-api-retry-attempts 7}]
    boostrapCommandOverride: [/opt/etc/eks/bootstrap.sh, {boot.runcmd: ~/opt/etc/eks/bootstrap.sh tern}]
    containerRuntime: [containerd, {boot.runcmd: ~--container-runtime containerd}]
    dnsClusterIP: [10.100.0.53, {boot.runcmd: ~--dns-cluster-ip 10.100.0.53}]
    dockerConfigJson: ["{}", {boot.runcmd: "~--docker-config-json '{}'"}]
    kubeletExtraArgs: [{max-pods: "20"}, {boot.runcmd: ~--kubelet-extra-args --max-pods=20}]
    pauseContainer:
      - {accountNumber: "111122223333", version: "3.9"}
      - boot.runcmd: [~--pause-container-account 111122223333, ~--pause-container-version 3.9]
    postBootstrapCommands: [[echo after], boot.runcmd]
    preBootstrapCommands: [[echo before], boot.runcmd]
    serviceIPV6Cidr: ["fd00::/108", {boot.runcmd: "~--service-ipv6-cidr fd00::/108"}]
    useMaxPods: [false, {boot.runcmd: ~--use-max-pods false}]

  nodeadm-config:
    containerd: [{config: version = 2, baseRuntimeSpec: {hostname: box}}, boot.NodeConfig.spec.containerd]
    featureGates: [{InstanceIdNodeName: false}, boot.NodeConfig.spec.featureGates]
    kubelet: [{config: {maxPods: 20}, flags: [--v=4]}, boot.NodeConfig.spec.kubelet]
    preNodeadmCommands: [[echo before], {boot.text: "~\necho before\n"}]

  kubeadm-commands:
    bootCommands: [[echo early], boot.bootcmd]
    postKubeadmCommands: [[echo after], boot.runcmd]
    preKubeadmCommands: [[echo before], boot.runcmd]
    verbosity: [6, {boot.runcmd: ~--v 6}]

  # kubeadm reads these in its own configuration, as they are.
  kubeadm-cluster:
    clusterConfiguration.apiServer:
      - <<: &pod
          extraArgs: &arguments [{name: v, value: "4"}]
          extraEnvs: &variables
            - {name: PLAIN, value: text}
            - {name: MAP, valueFrom: {configMapKeyRef: {name: settings, key: a, optional: true}}}
            - {name: SECRET, valueFrom: {secretKeyRef: {name: keys, key: b, optional: true}}}
            - {name: FIELD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
            - {name: FILE, valueFrom: {fileKeyRef: {volumeName: env, path: all, key: c, optional: true}}}
            - {name: LIMIT, valueFrom: {resourceFieldRef: {containerName: main, resource: limits.cpu, divisor: 1m}}}
          extraVolumes: [{name: env, hostPath: /etc/env, mountPath: /env, pathType: Directory, readOnly: true}]
        certSANs: [api.example.com]
      - boot.ClusterConfiguration.apiServer
    clusterConfiguration.controllerManager: [*pod, boot.ClusterConfiguration.controllerManager]
    clusterConfiguration.scheduler: [*pod, boot.ClusterConfiguration.scheduler]
    clusterConfiguration.caCertificateValidityPeriodDays: [900, {boot.ClusterConfiguration.caCertificateValidityPeriod: 21600h}]
    clusterConfiguration.dns: [{imageRepository: dns.example.com, imageTag: v1.12.9}, boot.ClusterConfiguration.dns]
  kubeadm-etcd:
    clusterConfiguration.certificateValidityPeriodDays: [500, {boot.ClusterConfiguration.certificateValidityPeriod: 12000h}]
    clusterConfiguration.certificatesDir: [/srv/pki, boot.ClusterConfiguration.certificatesDir]
    clusterConfiguration.encryptionAlgorithm: [ECDSA-P256, boot.ClusterConfiguration.encryptionAlgorithm]
    clusterConfiguration.featureGates: [{RootlessControlPlane: true}, boot.ClusterConfiguration.featureGates]
    clusterConfiguration.imageRepository: [images.example.com, boot.ClusterConfiguration.imageRepository]
    clusterConfiguration.etcd.local:
      - {dataDir: /srv/etcd, imageRepository: etcd.example.com, imageTag: v3.5.99, extraArgs: *arguments,
         extraEnvs: *variables, peerCertSANs: [peer.example.com], serverCertSANs: [etcd.example.com]}
      - boot.ClusterConfiguration.etcd.local
  kubeadm-elsewhere:
    clusterConfiguration.controlPlaneEndpoint: ["api.example.com:443", boot.ClusterConfiguration.controlPlaneEndpoint]
  kubeadm-foreign-etcd:
    clusterConfiguration.etcd.external:
      - {endpoints: ["https://192.0.2.50:2379"], caFile: /etc/etcd/ca, certFile: /etc/etcd/crt, keyFile: /etc/etcd/key}
      - boot.ClusterConfiguration.etcd.external

  kubeadm-init:
    initConfiguration.localAPIEndpoint: [{advertiseAddress: 0.0.0.0, bindPort: 6443}, boot.InitConfiguration.localAPIEndpoint]
    initConfiguration.nodeRegistration.criSocket: ["unix:///run/crio.sock", boot.InitConfiguration.nodeRegistration.criSocket]
    initConfiguration.nodeRegistration.kubeletExtraArgs: [*arguments, boot.InitConfiguration.nodeRegistration.kubeletExtraArgs]
    initConfiguration.nodeRegistration.name: ["{{ local_hostname }}", boot.InitConfiguration.nodeRegistration.name]
    initConfiguration.patches: [{directory: /etc/patches}, boot.InitConfiguration.patches]
    initConfiguration.timeouts:
      - &seconds {controlPlaneComponentHealthCheckSeconds: 301, discoverySeconds: 302, etcdAPICallSeconds: 303,
                  kubeletHealthCheckSeconds: 304, kubernetesAPICallSeconds: 305, tlsBootstrapSeconds: 306}
      - boot.InitConfiguration.timeouts: &durations
          {controlPlaneComponentHealthCheck: 301s, discovery: 302s, etcdAPICall: 303s,
           kubeletHealthCheck: 304s, kubernetesAPICall: 305s, tlsBootstrap: 306s}
  kubeadm-init-node:
    initConfiguration.nodeRegistration.ignorePreflightErrors: [[Swap], boot.InitConfiguration.nodeRegistration.ignorePreflightErrors]
    initConfiguration.nodeRegistration.imagePullPolicy: [Never, boot.InitConfiguration.nodeRegistration.imagePullPolicy]
    initConfiguration.nodeRegistration.imagePullSerial: [false, boot.InitConfiguration.nodeRegistration.imagePullSerial]
    initConfiguration.nodeRegistration.taints:
      - &taints [{key: tier, value: inner, effect: PreferNoSchedule, timeAdded: "2026-01-01T00:00:00Z"}]
      - boot.InitConfiguration.nodeRegistration.taints
    initConfiguration.skipPhases: [[show-join-command], boot.InitConfiguration.skipPhases]

  kubeadm-join:
    joinConfiguration.caCertPath: [/srv/ca.crt, boot.JoinConfiguration.caCertPath]
    joinConfiguration.nodeRegistration:
      - {criSocket: "unix:///run/crio.sock", ignorePreflightErrors: [Swap], imagePullPolicy: Never, imagePullSerial: false,
         kubeletExtraArgs: *arguments, name: "{{ local_hostname }}", taints: *taints}
      - boot.JoinConfiguration.nodeRegistration
    joinConfiguration.patches: [{directory: /etc/patches}, boot.JoinConfiguration.patches]
    joinConfiguration.skipPhases: [[wait-control-plane], boot.JoinConfiguration.skipPhases]
    joinConfiguration.timeouts: [*seconds, {boot.JoinConfiguration.timeouts: *durations}]
  kubeadm-join-plane:
    joinConfiguration.controlPlane: [{localAPIEndpoint: {advertiseAddress: 0.0.0.0, bindPort: 6443}}, boot.JoinConfiguration.controlPlane]
  # No machine joins with these.
  kubeadm-discovery:
    joinConfiguration.discovery.bootstrapToken:
      - {apiServerEndpoint: "api.example.com:443", caCertHashes: ["sha256:00"], unsafeSkipCAVerification: true}
      - boot.JoinConfiguration.discovery.bootstrapToken
