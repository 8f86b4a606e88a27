scenarios:
  managed-pool:
    casts: [eks, managed-pool]
    prepare: &prepare
      - declare:
          - {kind: keyPair, name: staff}
          - {kind: keyPair, name: everyone}
          - {kind: securityGroup, id: sg-one}
          - {kind: securityGroup, id: sg-two, name: second}
          - {kind: subnet, id: subnet-inner, zone: eu-west-1b, tags: {tier: inner}}
          - {kind: image, id: ami-0000000000000000e, name: amazon-eks-node-al2023-x86_64-standard-1.32-v20260101}
          - {kind: image, id: ami-0000000000000000f, name: ours-flatcar-1.32.0, owner: "111122223333"}
          - {kind: role, arn: "arn:aws:iam::123456789012:role/hooks"}
          - {kind: role, arn: &staff "arn:aws:iam::123456789012:role/staff"}
          - {kind: instanceProfile, arn: "arn:aws:iam::123456789012:instance-profile/nodes"}
          - {kind: instanceProfile, arn: "arn:aws:iam::123456789012:instance-profile/others"}
    steps:
      - AWSManagedMachinePool/web:
          .: {use: [hooks, role-in-place, role-policies]}
          additionalTags: [{team: a}, aws.nodegroups.*.tags]
          labels: [{tier: web}, aws.nodegroups.*.labels]
          nodeRepairConfig.enabled: [true, aws.nodegroups.*.nodeRepairConfig.enabled]
          scaling: [{minSize: 2, maxSize: 7}, aws.nodegroups.*.scalingConfig]
          taints: [[{key: tier, value: web, effect: no-execute}], {aws.nodegroups.*.taints: [~tier, ~web, ~NO_EXECUTE]}]
          updateConfig.maxUnavailable: [2, aws.nodegroups.*.updateConfig.maxUnavailable]
        MachinePool/web:
          replicas: [3, aws.nodegroups.*.scalingConfig.desiredSize]
      - with: {AWSManagedMachinePool/web: {updateConfig: null}}
        AWSManagedMachinePool/web:
          providerIDList: [&other-id ["aws:///eu-west-1a/i-0"], restored]
          updateConfig.maxUnavailablePercentage: [40, aws.nodegroups.*.updateConfig.maxUnavailablePercentage]
        MachinePool/web:
          providerIDList: [*other-id, restored]
          template.spec.deletion.nodeDeletionTimeoutSeconds: [60, warns]
          template.spec.deletion.nodeVolumeDetachTimeoutSeconds: [60, warns]
          template.spec.failureDomain: [eu-west-1a, warns]
          template.spec.minReadySeconds: [60, warns]
          template.spec.providerID: ["aws:///eu-west-1a/i-0", warns]
          template.spec.readinessGates: [[{conditionType: Audited, polarity: Positive}], warns]
      - fresh: true
        replace: [MachinePool]
        AWSManagedMachinePool/web:
          .: {use: [role]}
          amiType: [AL2023_ARM_64_STANDARD, aws.nodegroups.*.amiType, fixed]
          capacityType: [spot, {aws.nodegroups.*.capacityType: SPOT}, fixed]
          diskSize: [55, aws.nodegroups.*.diskSize, fixed]
          instanceType: [m7g.large, aws.nodegroups.*.instanceTypes, fixed]
          remoteAccess.sshKeyName: [staff, aws.nodegroups.*.remoteAccess.ec2SshKey, fixed]
          remoteAccess.sourceSecurityGroups: [[sg-one], aws.nodegroups.*.remoteAccess.sourceSecurityGroups, fixed]
          subnetIDs: [[subnet-inner], aws.nodegroups.*.subnets, fixed]
      - replace: [MachinePool]
        AWSManagedControlPlane/tern:
          sshKeyName: [everyone, aws.nodegroups.*.remoteAccess.ec2SshKey]
        AWSManagedMachinePool/web:
          remoteAccess: [{}, given]
          remoteAccess.public: [true, {aws.nodegroups.*.remoteAccess.sourceSecurityGroups: null}]
          eksNodegroupName: [front, {aws.nodegroups.tern/front.status: ACTIVE}, fixed]
          roleName: [staff, {aws.nodegroups.*.nodeRole: *staff}, fixed]
      - AWSManagedMachinePool/web:
          amiVersion: [1.32.9-20260201, aws.nodegroups.*.releaseVersion]

  managed-pool-template:
    casts: [eks, managed-pool, secrets]
    prepare: *prepare
    with:
      AWSManagedMachinePool/web: {amiType: null, awsLaunchTemplate: {instanceType: t3.large, instanceMetadataOptions: {httpTokens: required}}}
      MachinePool/web: {template.spec.bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: NodeadmConfig, name: web}}}
      NodeadmConfig/web: {}
    steps:
      - AWSManagedMachinePool/web:
          awsLaunchTemplate: {use: [launch, launch-metadata, launch-groups, launch-template]}
        NodeadmConfig/web: {.: {use: [cloud-init, nodeadm-config]}}
      - fresh: true
        AWSManagedMachinePool/web:
          awsLaunchTemplate: {use: [launch-by-name]}
      - fresh: true
        replace: [MachinePool]
        AWSManagedMachinePool/web:
          awsLaunchTemplate: {use: [launch-by-type]}
      - fresh: true
        replace: [MachinePool]
        AWSManagedMachinePool/web:
          awsLaunchTemplate.spotMarketOptions.maxPrice: ["0.25", warns]
      - {for: 1, AWSManagedMachinePool/web: {awsLaunchTemplate: {use: [launch-without-metadata]}}}

  pool-bootstrap:
    long: true
    casts: [eks, managed-pool, secrets]
    prepare: *prepare
    with:
      AWSManagedMachinePool/web: {amiType: null, awsLaunchTemplate: {instanceType: t3.large}}
      MachinePool/web: {template.spec.bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: NodeadmConfig, name: web}}}
      NodeadmConfig/web: {}
      EKSConfig/web: {}
      EKSConfig/other: {preBootstrapCommands: [echo other]}
      Secret/script: {stringData: {value: "#!/bin/sh\n/etc/eks/bootstrap.sh tern # ours"}}
    steps:
      - MachinePool/web:
          template.spec.bootstrap.configRef.kind: [EKSConfig, {boot.runcmd: ~bootstrap.sh}]
      - EKSConfig/web: {.: {use: [cloud-init, eks-config]}}
      - MachinePool/web:
          template.spec.bootstrap.configRef.name: [other, {boot.runcmd: echo other}]
        AWSManagedControlPlane/tern: {.: {use: [launch-by-name], except: [rootVolume]}}
      - MachinePool/web:
          template.spec.bootstrap: [{}, given]
          template.spec.bootstrap.dataSecretName: [script, {boot.text: "~tern # ours"}]

  pool-placement:
    long: true
    casts: [eks, managed-pool, second-eks]
    prepare: *prepare
    with:
      AWSManagedControlPlane/tern: {network: null}
      AWSManagedMachinePool/web: {subnetIDs: null}
      MachinePool/web: {template.spec.version: v1.32.0}
    steps:
      - with: {AWSManagedControlPlane/tern: {version: v1.33.0}}
      - MachinePool/web:
          template.spec.version: [v1.33.0, {aws.nodegroups.*.version: "1.33"}]
      - replace: [MachinePool]
        MachinePool/web:
          failureDomains: [[eu-west-1a], {aws.nodegroups.*.subnets: "!eu-west-1b"}, fixed]
      - replace: [MachinePool]
        AWSManagedMachinePool/web:
          availabilityZones: [[eu-west-1b], {aws.nodegroups.*.subnets: "!eu-west-1a"}, fixed]
          availabilityZoneSubnetType: [public, {aws.nodegroups.*.subnets: "!private"}, availabilityZones]
      - for: 1
        MachinePool/web:
          template.spec.clusterName: ["", given]
          clusterName: [skua, {MachinePool.web.status.kedge.waits.message: ~which cannot become node group skua/web}]

  pool:
    casts: [eks, pool]
    prepare: *prepare
    with: {AWSMachinePool/web: {awsLaunchTemplate.instanceMetadataOptions: {httpTokens: required}}}
    steps:
      - AWSMachinePool/web:
          .: {use: [hooks]}
          awsLaunchTemplate: {use: [launch, launch-metadata, launch-groups, launch-template]}
          awsLaunchTemplate.iamInstanceProfile: [others, launches.IamInstanceProfile.Name]
          additionalTags: [{team: a}, aws.auto_scaling_groups.web.tags]
          capacityRebalance: [true, aws.auto_scaling_groups.web.fleet.CapacityRebalance]
          defaultCoolDown: [2m, {aws.auto_scaling_groups.web.fleet.DefaultCooldown: 120}]
          defaultInstanceWarmup: [70s, {aws.auto_scaling_groups.web.fleet.DefaultInstanceWarmup: 70}]
          maxSize: [6, calls.UpdateAutoScalingGroup.MaxSize]
          minSize: [0, calls.UpdateAutoScalingGroup.MinSize]
          refreshPreferences.instanceWarmup: [31, calls.StartInstanceRefresh.Preferences.InstanceWarmup]
          refreshPreferences.maxHealthyPercentage: [180, calls.StartInstanceRefresh.Preferences.MaxHealthyPercentage]
          refreshPreferences.minHealthyPercentage: [90, calls.StartInstanceRefresh.Preferences.MinHealthyPercentage]
          subnets:
            - [{id: subnet-0000000000000000b}, {filters: [{name: "tag:tier", values: [inner]}]}]
            - {aws.auto_scaling_groups.web.fleet.subnets: [subnet-0000000000000000b, subnet-inner], calls.DescribeSubnets.Filter.Value: inner}
        MachinePool/web:
          template.metadata.labels: [{node-role.kubernetes.io/web: a}, inside.nodes.*.metadata.labels]
          template.metadata.annotations: [{node.cluster.x-k8s.io/team: a}, inside.nodes.*.metadata.annotations]
          template.spec.deletion.nodeDrainTimeoutSeconds: [321, calls.PutLifecycleHook.HeartbeatTimeout]
          template.spec.taints.0.key: [tier, inside.nodes.*.spec.taints.key]
          template.spec.taints.0.value: [web, inside.nodes.*.spec.taints.value]
          template.spec.taints.0.effect: [PreferNoSchedule, inside.nodes.*.spec.taints.effect]
          template.spec.taints.0.propagation: [Always, given]
      - for: 5
        MachinePool/web:
          template.spec.taints.1: [{key: late, effect: PreferNoSchedule, propagation: OnInitialization}, given]
          template.spec.taints.1.propagation: [Always, {inside.nodes.*.spec.taints.key: late}]
        AWSMachinePool/web:
          providerID: ["arn:aws:autoscaling:other", restored]
          providerIDList: [*other-id, restored]
      - {fresh: true, AWSMachinePool/web: {awsLaunchTemplate: {use: [launch-by-name, spot]}}}
      - fresh: true
        for: 5
        AWSMachinePool/web:
          awsLaunchTemplate.instanceType: [t3.small, given]
          refreshPreferences: [{disable: true}, given]
          refreshPreferences.disable: [false, {lately.StartInstanceRefresh.#: 1}]
      - {fresh: true, AWSMachinePool/web: {awsLaunchTemplate: {use: [launch-by-type]}}}
      - fresh: true
        AWSMachinePool/web:
          mixedInstancesPolicy:
            - overrides: [{instanceType: m5.large}]
              instancesDistribution: {onDemandAllocationStrategy: lowest-price, onDemandBaseCapacity: 1,
                                      onDemandPercentageAboveBaseCapacity: 30, spotAllocationStrategy: capacity-optimized}
            - calls.UpdateAutoScalingGroup.MixedInstancesPolicy:
                LaunchTemplate.Overrides.InstanceType: m5.large
                InstancesDistribution: {OnDemandAllocationStrategy: lowest-price, OnDemandBaseCapacity: 1,
                                        OnDemandPercentageAboveBaseCapacity: 30, SpotAllocationStrategy: capacity-optimized}
      - for: 1
        AWSMachinePool/web:
          suspendProcesses.all: [true, {aws.auto_scaling_groups.web.fleet.suspended: [Launch, AZRebalance]}]
      - {for: 1, with: {AWSMachinePool/web: {suspendProcesses: null}}}
      - for: 1
        AWSMachinePool/web:
          suspendProcesses.processes:
            - {addToLoadBalancer: true, alarmNotification: true, azRebalance: true, healthCheck: true, instanceRefresh: true,
               launch: true, replaceUnhealthy: true, scheduledActions: true, terminate: true}
            - aws.auto_scaling_groups.web.fleet.suspended:
                [AddToLoadBalancer, AlarmNotification, AZRebalance, HealthCheck, InstanceRefresh, Launch, ReplaceUnhealthy,
                 ScheduledActions, Terminate]
      - {for: 1, AWSMachinePool/web: {awsLaunchTemplate: {use: [launch-without-metadata]}}}

  pool-zones:
    long: true
    casts: [eks, pool]
    prepare: *prepare
    with: {AWSManagedControlPlane/tern: {network: null}, AWSMachinePool/web: {subnets: null}}
    steps:
      - AWSMachinePool/web:
          availabilityZones: [[eu-west-1b], {aws.auto_scaling_groups.web.fleet.subnets: "!eu-west-1a"}]
          availabilityZoneSubnetType: [public, {aws.auto_scaling_groups.web.fleet.subnets: "!private"}]
      - for: 10
        with:
          AWSMachinePool/next: {awsLaunchTemplate: {instanceType: t3.large, iamInstanceProfile: nodes}}
        MachinePool/web:
          template.spec.infrastructureRef.name: [next, {aws.auto_scaling_groups.next.tags.Name: next}]

  fargate:
    casts: [eks, second-eks]
    prepare: *prepare
    with:
      AWSFargateProfile/jobs: {clusterName: tern, profileName: jobs, selectors: [{namespace: jobs}], subnetIDs: [subnet-0000000000000000a]}
    steps:
      - AWSFargateProfile/jobs:
          .: {use: [role-in-place]}
          additionalTags: [{team: a}, aws.fargate_profiles.*.tags]
      - replace: [AWSFargateProfile]
        AWSFargateProfile/jobs:
          .: {use: [role]}
          selectors: [[{namespace: batch, labels: {tier: a}}], aws.fargate_profiles.*.selectors, fixed]
          subnetIDs: [[subnet-inner], aws.fargate_profiles.*.subnets, fixed]
      - replace: [AWSFargateProfile]
        AWSFargateProfile/jobs:
          clusterName: [skua, {aws.fargate_profiles: ~skua/}, ~cannot become Fargate profile skua/]
          profileName: [batch, {aws.fargate_profiles: '~/batch"'}, fixed]
          roleName: [staff, {aws.fargate_profiles.*.podExecutionRoleArn: *staff}, fixed]
