table: clusters
unreported:
  - connectorConfig.activationCode
  - connectorConfig.activationExpiry
  - connectorConfig.activationID
  - connectorConfig.provider
  - connectorConfig.roleARN
  - health.issues.code
  - health.issues.message
  - health.issues.resourceIDs
cases:
  - resource: auk
    spec:
      name: auk
      accessConfig: {authenticationMode: API_AND_CONFIG_MAP, bootstrapClusterCreatorAdminPermissions: false}
      bootstrapSelfManagedAddons: false
      clientRequestToken: first-0123456789-0123456789-0123456789
      computeConfig: {enabled: true, nodePools: [system], nodeRoleARN: &one "arn:aws:iam::123456789012:role/one"}
      controlPlaneScalingConfig: {tier: tier-xl}
      deletionProtection: true
      encryptionConfig:
        - {provider: {keyARN: &key "arn:aws:kms:eu-west-1:123456789012:key/one"}, resources: [secrets]}
      kubeAPIServerConfig: {eventTTL: 30m, serviceNodePortRange: {minPort: 20000, maxPort: 21000}}
      kubeControllerManagerConfig: &manager
        horizontalPodAutoscalerControllerConfig: {horizontalPodAutoscalerSyncPeriod: 10s}
      kubeSchedulerConfig: &scheduler
        nodeResourcesFit: {scoringStrategy: {type: MostAllocated, resources: [{name: cpu, weight: 3}]}}
      kubernetesNetworkConfig:
        {elasticLoadBalancing: {enabled: true}, ipFamily: ipv4, serviceIPv4CIDR: 172.20.0.0/16}
      logging: {clusterLogging: [{enabled: true, types: [api, audit]}]}
      remoteNetworkConfig: &remote
        remoteNodeNetworks: [{cidrs: [10.1.0.0/16]}]
        remotePodNetworks: [{cidrs: [10.2.0.0/16]}]
      resourcesVPCConfig:
        endpointPrivateAccess: true
        endpointPublicAccess: true
        publicAccessCIDRs: [192.0.2.0/24]
        securityGroupIDs: [sg-one]
        subnetIDs: [subnet-one, subnet-two]
      roleARN: *one
      storageConfig: {blockStorage: {enabled: true}}
      tags: {team: a}
      upgradePolicy: {supportType: STANDARD}
      version: "1.32"
      zonalShiftConfig: {enabled: true}
    arrives:
      accessConfig: {authenticationMode: API_AND_CONFIG_MAP, bootstrapClusterCreatorAdminPermissions: false}
      bootstrapSelfManagedAddons: false
      computeConfig: {enabled: true, nodePools: [system], nodeRoleArn: *one}
      controlPlaneScalingConfig: {tier: tier-xl}
      deletionProtection: true
      encryptionConfig: [{provider: {keyArn: *key}}]
      kubeApiServerConfig: {eventTtl: 30m, serviceNodePortRange: {minPort: 20000, maxPort: 21000}}
      kubeControllerManagerConfig: *manager
      kubeSchedulerConfig: *scheduler
      kubernetesNetworkConfig: {elasticLoadBalancing: {enabled: true}, serviceIpv4Cidr: 172.20.0.0/16}
      logging: {clusterLogging: [{enabled: true, types: [api, audit]}, {enabled: false}]}
      remoteNetworkConfig: *remote
      resourcesVpcConfig:
        endpointPrivateAccess: true
        endpointPublicAccess: true
        publicAccessCidrs: [192.0.2.0/24]
        securityGroupIds: [sg-one]
        subnetIds: [subnet-one, subnet-two]
      roleArn: *one
      storageConfig: {blockStorage: {enabled: true}}
      tags: {team: a}
      upgradePolicy: {supportType: STANDARD}
      version: "1.32"
      zonalShiftConfig: {enabled: true}
    sent: {clientRequestToken: first-0123456789-0123456789-0123456789}
    adopt: {name: auk}
    filled: {bootstrapSelfManagedAddons: null, clientRequestToken: null}
    edits:
      - {set: {name: other}, immutable: spec.name}
      - {set: {roleARN: &two "arn:aws:iam::123456789012:role/two"}, immutable: spec.roleARN}
      - {set: {bootstrapSelfManagedAddons: true}, immutable: spec.bootstrapSelfManagedAddons}
      - set: {accessConfig: {bootstrapClusterCreatorAdminPermissions: true}}
        immutable: spec.accessConfig.bootstrapClusterCreatorAdminPermissions
      - set: {accessConfig: {authenticationMode: CONFIG_MAP}}
        immutable: spec.accessConfig.authenticationMode
      - {set: {computeConfig: {nodeRoleARN: *two}}, immutable: spec.computeConfig.nodeRoleARN}
      - set: {encryptionConfig: [{provider: {keyARN: "arn:aws:kms:eu-west-1:123456789012:key/two"}}]}
        immutable: spec.encryptionConfig
      - set: {encryptionConfig: [{provider: {keyARN: "arn:aws:kms:eu-west-1:123456789012:alias/two"}}]}
        warns: spec.encryptionConfig
      - set: {encryptionConfig: [{provider: {keyARN: *key}, resources: [configmaps]}]}
        invalid: spec.encryptionConfig
      - set: {kubernetesNetworkConfig: {ipFamily: ipv6}}
        immutable: spec.kubernetesNetworkConfig.ipFamily
      - set: {kubernetesNetworkConfig: {serviceIPv4CIDR: 172.21.0.0/16}}
        immutable: spec.kubernetesNetworkConfig.serviceIPv4CIDR
      - set:
          clientRequestToken: second-0123456789-0123456789-0123456789
          kubeAPIServerConfig: {eventTTL: 1800s}
          logging: {clusterLogging: [{enabled: true, types: [audit, api]}, {enabled: false, types: [scheduler]}]}
          resourcesVPCConfig: {subnetIDs: [subnet-two, subnet-one]}
      - set: {accessConfig: {authenticationMode: API}}
        arrives: {accessConfig: {authenticationMode: API}}
      - set: {computeConfig: {nodePools: [general-purpose]}}
        arrives: {computeConfig: {enabled: true, nodePools: [general-purpose], nodeRoleArn: *one}}
      - set:
          computeConfig: {enabled: false, nodePools: null, nodeRoleARN: null}
          kubernetesNetworkConfig: {elasticLoadBalancing: {enabled: false}}
          storageConfig: {blockStorage: {enabled: false}}
        arrives:
          computeConfig: {enabled: false}
          kubernetesNetworkConfig: {elasticLoadBalancing: {enabled: false}}
          storageConfig: {blockStorage: {enabled: false}}
      - {set: {computeConfig: {nodePools: [system]}}, warns: spec.computeConfig.nodePools}
      - set: {controlPlaneScalingConfig: {tier: standard}}
        arrives: {controlPlaneScalingConfig: {tier: standard}}
      - set: {deletionProtection: false}
        arrives: {deletionProtection: false}
      - set: {kubeAPIServerConfig: {eventTTL: 45m, serviceNodePortRange: {maxPort: 22000}}}
        arrives: {kubeApiServerConfig: {eventTtl: 45m, serviceNodePortRange: {minPort: 20000, maxPort: 22000}}}
      - set: {kubeAPIServerConfig: {serviceNodePortRange: {minPort: 19000}}}
        arrives: {kubeApiServerConfig: {serviceNodePortRange: {minPort: 19000, maxPort: 22000}}}
      - set: &period
          kubeControllerManagerConfig:
            horizontalPodAutoscalerControllerConfig: {horizontalPodAutoscalerSyncPeriod: 12s}
        arrives: *period
      - set: &scoring
          kubeSchedulerConfig:
            nodeResourcesFit: {scoringStrategy: {type: LeastAllocated, resources: [{name: memory, weight: 2}]}}
        arrives: *scoring
      - set: {kubeSchedulerConfig: {nodeResourcesFit: {scoringStrategy: {resources: [{name: cpu}]}}}}
        arrives: {kubeSchedulerConfig: {nodeResourcesFit: {scoringStrategy: {resources: [{name: cpu, weight: 1}]}}}}
      - set: {logging: {clusterLogging: [{enabled: true, types: [scheduler]}, {enabled: false, types: [api]}]}}
        arrives: {logging: {clusterLogging: [{enabled: true, types: [scheduler]}, {enabled: false}]}}
      - set: &networks
          remoteNetworkConfig:
            remoteNodeNetworks: [{cidrs: [10.3.0.0/16]}]
            remotePodNetworks: [{cidrs: [10.4.0.0/16]}]
        arrives: *networks
      - set: {remoteNetworkConfig: {remotePodNetworks: []}}
        arrives: {remoteNetworkConfig: {remoteNodeNetworks: [{cidrs: [10.3.0.0/16]}], remotePodNetworks: null}}
      - set: {resourcesVPCConfig: {publicAccessCIDRs: [198.51.100.0/24]}}
        arrives: {resourcesVpcConfig: {publicAccessCidrs: [198.51.100.0/24]}}
      - set: {resourcesVPCConfig: {endpointPrivateAccess: false}}
        arrives: {resourcesVpcConfig: {endpointPrivateAccess: false, publicAccessCidrs: [198.51.100.0/24]}}
      - set: {resourcesVPCConfig: {endpointPrivateAccess: true, endpointPublicAccess: false}}
        arrives: {resourcesVpcConfig: {endpointPrivateAccess: true, endpointPublicAccess: false}}
      - set: {resourcesVPCConfig: {publicAccessCIDRs: [192.0.2.0/24]}}
        warns: spec.resourcesVPCConfig.publicAccessCIDRs
      - set: {resourcesVPCConfig: {securityGroupIDs: [sg-two]}}
        arrives: {resourcesVpcConfig: {securityGroupIds: [sg-two], subnetIds: [subnet-one, subnet-two]}}
      - set: {resourcesVPCConfig: {subnetIDs: [&spare subnet-0000000000000000c, subnet-two]}}
        arrives: {resourcesVpcConfig: {securityGroupIds: [sg-two], subnetIds: [*spare, subnet-two]}}
      - set: {resourcesVPCConfig: {securityGroupIDs: []}}
        arrives: {resourcesVpcConfig: {securityGroupIds: []}}
      - set: {tags: {team: null, tier: b}}
        arrives: {tags: {team: null, tier: b}}
      - set: {upgradePolicy: {supportType: EXTENDED}}
        arrives: {upgradePolicy: {supportType: EXTENDED}}
      - set: {version: "1.33"}
        arrives: {version: "1.33"}
      - set: {zonalShiftConfig: {enabled: false}}
        arrives: {zonalShiftConfig: {enabled: false}}

  - resource: auk
    spec:
      name: auk
      encryptionConfig: [{provider: {keyRef: &here {from: {name: one, namespace: fleet}}}}]
      kubernetesNetworkConfig: {ipFamily: ipv6}
      resourcesVPCConfig: {securityGroupRefs: [*here], subnetRefs: [*here, {from: {name: spare}}]}
      roleRef: *here
    arrives:
      encryptionConfig: [{provider: {keyArn: *key}}]
      kubernetesNetworkConfig: {ipFamily: ipv6}
      resourcesVpcConfig: {securityGroupIds: [sg-one], subnetIds: [*spare, subnet-one]}
      roleArn: *one
    adopt: {name: auk}
    filled:
      encryptionConfig: [{provider: {keyARN: *key}}]
      resourcesVPCConfig:
        {securityGroupRefs: null, securityGroupIDs: [sg-one], subnetRefs: null, subnetIDs: [*spare, subnet-one]}
      roleRef: null
      roleARN: *one
    edits:
      - {set: {roleRef: &there {from: {name: two, namespace: elsewhere}}}, immutable: spec.roleRef}
      - {set: {encryptionConfig: [{provider: {keyRef: *there}}]}, immutable: spec.encryptionConfig}
      - {set: {bootstrapSelfManagedAddons: false}, immutable: spec.bootstrapSelfManagedAddons}
      - set: {resourcesVPCConfig: {securityGroupRefs: [*there], subnetRefs: [*here, *there]}}
        arrives: {resourcesVpcConfig: {securityGroupIds: [sg-two], subnetIds: [subnet-one, subnet-two]}}
      # Auto Mode needs access entries, and the authentication mode takes two steps to get there.
      - set:
          accessConfig: {authenticationMode: API}
          computeConfig: {enabled: true, nodePools: [system], nodeRoleARN: *two}
          kubernetesNetworkConfig: {elasticLoadBalancing: {enabled: true}}
          storageConfig: {blockStorage: {enabled: true}}
        arrives:
          accessConfig: {authenticationMode: API}
          computeConfig: {enabled: true, nodePools: [system], nodeRoleArn: *two}

  - resource: auk
    spec:
      name: auk
      outpostConfig:
        controlPlaneInstanceType: m5.large
        controlPlanePlacement: {groupName: spread}
        outpostARNs: [&outpost "arn:aws:outposts:eu-west-1:123456789012:outpost/op-one"]
      resourcesVPCConfig: {subnetIDs: [subnet-one]}
      roleARN: *one
    arrives:
      outpostConfig:
        {controlPlaneInstanceType: m5.large, controlPlanePlacement: {groupName: spread}, outpostArns: [*outpost]}
    adopt: {name: auk}
    edits:
      - set: {outpostConfig: {controlPlaneInstanceType: m5.xlarge}}
        immutable: spec.outpostConfig.controlPlaneInstanceType
      - set: {outpostConfig: {controlPlanePlacement: {groupName: other}}}
        immutable: spec.outpostConfig.controlPlanePlacement.groupName
      - set: {outpostConfig: {outpostARNs: ["arn:aws:outposts:eu-west-1:123456789012:outpost/op-two"]}}
        immutable: spec.outpostConfig.outpostARNs
      - set: {encryptionConfig: [{provider: {keyARN: *key}}]}
        arrives: {encryptionConfig: [{provider: {keyArn: *key}}]}
