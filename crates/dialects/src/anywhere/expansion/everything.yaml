# A cluster that sets all that it can.
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: Cluster
metadata: {name: wharf}
spec:
  kubernetesVersion: "1.33"
  datacenterRef: {kind: VSphereDatacenterConfig, name: wharf}
  identityProviderRefs:
  - {kind: OIDCConfig, name: wharf}
  podIamConfig: {serviceAccountIssuer: "https://issuer.example.com"}
  machineHealthCheck: {unhealthyMachineTimeout: 8m}
  proxyConfiguration:
    httpProxy: http://proxy.example.com:3128
    httpsProxy: http://proxy.example.com:3128
    noProxy: [.example.com]
  registryMirrorConfiguration:
    endpoint: mirror.example.com
    authenticate: true
    caCertContent: "-----BEGIN CERTIFICATE-----\nbWlycm9y\n-----END CERTIFICATE-----\n"
    ociNamespaces:
    - {registry: registry.example.com, namespace: copies}
  etcdEncryption:
  - resources: [secrets]
    providers:
    - kms: {name: vault, socketListenAddress: "unix:///var/run/kmsplugin/socket.sock"}
  clusterNetwork:
    cniConfig: {cilium: {}}
    pods: {cidrBlocks: [10.200.0.0/16]}
    services: {cidrBlocks: [10.96.0.0/12]}
    nodes: {cidrMaskSize: 25}
    dns: {resolvConf: {path: /etc/resolv.upstream}}
  controlPlaneConfiguration:
    count: 3
    endpoint: {host: 192.0.2.20}
    certSans: [api.example.com]
    apiServerExtraArgs: {audit-log-maxage: "7", feature-gates: Example=true}
    auditPolicyContent: "{apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{level: Metadata}]}"
    labels: {tier: control}
    upgradeRolloutStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0}}
    machineGroupRef: {kind: VSphereMachineConfig, name: plain}
  externalEtcdConfiguration:
    count: 3
    machineGroupRef: {kind: VSphereMachineConfig, name: plain}
  workerNodeGroupConfigurations:
  - machineGroupRef: {kind: VSphereMachineConfig, name: plain}
  - name: batch
    kubernetesVersion: "1.32"
    autoscalingConfiguration: {minCount: 1, maxCount: 5}
    failureDomains: [west]
    kubeletConfiguration: {maxPods: 50}
    labels: {example.com/work: batch}
    taints:
    - {key: example.com/work, value: batch, effect: NoSchedule}
    machineHealthCheck: {maxUnhealthy: 2, nodeStartupTimeout: 20m}
    upgradeRolloutStrategy: {rollingUpdate: {maxSurge: 2, maxUnavailable: 1}}
    machineGroupRef: {kind: VSphereMachineConfig, name: large}
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: VSphereDatacenterConfig
metadata: {name: wharf}
spec:
  server: vcenter.example.com
  datacenter: East
  network: Servers
  thumbprint: "00:11:22:33:44:55:66:77:88:99:AA:BB:CC:DD:EE:FF:00:11:22:33"
  failureDomains:
  - {name: west, computeCluster: West, resourcePool: Resources, datastore: Far, folder: west, network: Far}
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: VSphereMachineConfig
metadata: {name: plain}
spec: {osFamily: ubuntu, template: ubuntu-1-33, datastore: Fast, resourcePool: Main/Resources}
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: VSphereMachineConfig
metadata: {name: large}
spec:
  osFamily: redhat
  template: rhel-1-32
  cloneMode: linkedClone
  numCPUs: 16
  memoryMiB: 65536
  datastore: Fast
  resourcePool: Main/Resources
  storagePolicyName: Gold
  tags: ["urn:vmomi:InventoryServiceTag:1:GLOBAL"]
  users:
  - {name: operator, sshAuthorizedKeys: [ssh-ed25519 AAAA operator]}
  hostOSConfiguration:
    ntpConfiguration: {servers: [time.example.com]}
    certBundles:
    - {name: office, data: "-----BEGIN CERTIFICATE-----\nb2ZmaWNl\n-----END CERTIFICATE-----\n"}
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: OIDCConfig
metadata: {name: wharf}
spec:
  clientId: kubernetes
  issuerUrl: https://id.example.com
  usernameClaim: email
  groupsPrefix: "oidc:"
  requiredClaims:
  - {claim: tenant, value: wharf}
  - {claim: verified, value: "true"}
---
apiVersion: v1
kind: Secret
metadata: {name: registry-credentials, namespace: eksa-system}
stringData: {username: puller, password: first-password}
