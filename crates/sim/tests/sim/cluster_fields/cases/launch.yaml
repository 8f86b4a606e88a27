# How an EC2 instance is launched: by a node group, by an Auto Scaling group, or on its own.
sets:
  launch:
    ami.id: [ami-0000000000000000e, launches.ImageId]
    instanceType: [m5.xlarge, launches.InstanceType]
    sshKeyName: [staff, launches.KeyName]
    capacityReservationId: [cr-01, launches.CapacityReservationSpecification.CapacityReservationTarget.CapacityReservationId]
    capacityReservationPreference:
      [CapacityReservationsOnly, {launches.CapacityReservationSpecification.CapacityReservationPreference: capacity-reservations-only}]
    privateDnsName:
      - {hostnameType: resource-name, enableResourceNameDnsARecord: true, enableResourceNameDnsAAAARecord: false}
      - launches.PrivateDnsNameOptions:
          {HostnameType: resource-name, EnableResourceNameDnsARecord: true, EnableResourceNameDnsAAAARecord: false}
    rootVolume.size: [41, {launches.BlockDeviceMapping: {DeviceName: /dev/xvda, Ebs.VolumeSize: 41}}]
    rootVolume.type: [gp3, {launches.BlockDeviceMapping: {DeviceName: /dev/xvda, Ebs.VolumeType: gp3}}]
    rootVolume.iops: [3100, launches.BlockDeviceMapping.Ebs.Iops]
    rootVolume.throughput: [131, launches.BlockDeviceMapping.Ebs.Throughput]
    rootVolume.encrypted: [true, {launches.BlockDeviceMapping: {DeviceName: /dev/xvda, Ebs.Encrypted: true}}]
    nonRootVolumes:
      - - {deviceName: /dev/sdb, size: 42, type: gp3, iops: 3200, throughput: 132, encrypted: true}
        - {deviceName: /dev/sdc, size: 43, encryptionKey: alias/data}
      - launches.BlockDeviceMapping:
          - {DeviceName: /dev/sdb, Ebs: {VolumeSize: 42, VolumeType: gp3, Iops: 3200, Throughput: 132, Encrypted: true}}
          - {DeviceName: /dev/sdc, Ebs.KmsKeyId: alias/data}

  # These exclude some of those above.
  launch-by-name:
    imageLookupOrg: ["111122223333", calls.DescribeImages.Owner]
    imageLookupBaseOS: [flatcar, {calls.DescribeImages.Filter.Value: ~flatcar}]
    imageLookupFormat: ["ours-{{.BaseOS}}-{{.K8sVersion}}", {launches.ImageId: ami-0000000000000000f}]
    rootVolume.size: [44, given]
    rootVolume.encryptionKey: [alias/root, launches.BlockDeviceMapping.Ebs.KmsKeyId]
  launch-by-type:
    ami.eksLookupType: [AmazonLinux2023GPU, {calls.GetParameter.Name: ~nvidia}]
    marketType: [CapacityBlock, {launches.InstanceMarketOptions.MarketType: capacity-block}]
    capacityReservationId: [cr-02, given]
  spot:
    spotMarketOptions.maxPrice: ["0.25", launches.InstanceMarketOptions.SpotOptions.MaxPrice]

  launch-metadata:
    instanceMetadataOptions:
      - {httpProtocolIpv6: enabled, httpPutResponseHopLimit: 5, httpTokens: optional}
      - launches.MetadataOptions: {HttpProtocolIpv6: enabled, HttpPutResponseHopLimit: 5, HttpTokens: optional}
  # No node joins with this.
  launch-without-metadata:
    instanceMetadataOptions.httpEndpoint: [disabled, launches.MetadataOptions.HttpEndpoint]
  launch-groups:
    additionalSecurityGroups:
      - [{id: sg-one}, {filters: [{name: group-name, values: [second]}]}]
      - {launches: [~sg-one, ~sg-two], calls.DescribeSecurityGroups.Filter.Value: second}

  launch-template:
    enclaveOptions.enabled: [true, launches.EnclaveOptions.Enabled]
    name: [ours, warns]
    rootVolume.deviceName: [/dev/sda1, warns]
    versionNumber: [7, warns]

  instance:
    assignPrimaryIPv6: [enabled, {launches.NetworkInterface.PrimaryIpv6: true}]
    cpuOptions:
      - {confidentialCompute: AMDEncryptedVirtualizationNestedPaging, nestedVirtualization: enabled}
      - launches.CpuOptions: {AmdSevSnp: enabled, NestedVirtualization: enabled}
    hostAffinity: [host, launches.Placement.Affinity]
    hostID: [h-01, launches.Placement.HostId]
    tenancy: [host, launches.Placement.Tenancy]
    iamInstanceProfile: [others, launches.IamInstanceProfile.Name]
    networkInterfaceType: [efa, launches.NetworkInterface.InterfaceType]
    placementGroupName: [racks, launches.Placement.GroupName]
    placementGroupPartition: [3, launches.Placement.PartitionNumber]
    publicIP: [true, launches.NetworkInterface.AssociatePublicIpAddress]
    subnet.id: [subnet-outer, {launches: ~subnet-outer}]
  instance-by-filter:
    subnet:
      - {filters: [{name: "tag:tier", values: [inner]}]}
      - {launches: ~subnet-inner, calls.DescribeSubnets.Filter: {Name: "tag:tier", Value: inner}}
  instance-interfaces:
    networkInterfaces: [[eni-01], launches.NetworkInterface.NetworkInterfaceId]
  instance-in-place:
    additionalTags: [{team: a}, aws.instances.*.tags]
    securityGroupOverrides: [{node: sg-override}, {aws.instances.*.groups: sg-override}]

  hooks:
    lifecycleHooks:
      - - name: backup
          lifecycleTransition: autoscaling:EC2_INSTANCE_TERMINATING
          defaultResult: CONTINUE
          heartbeatTimeout: 45s
          notificationMetadata: hello
          notificationTargetARN: arn:aws:sqs:eu-west-1:123456789012:hooks
          roleARN: arn:aws:iam::123456789012:role/hooks
      - aws.auto_scaling_groups.*.hooks.backup:
          [~TERMINATING, ~CONTINUE, ~45, ~hello, "~123456789012:hooks", ~role/hooks]
        calls.PutLifecycleHook.LifecycleHookName: backup

  role:
    rolePath: [/teams/, {aws.roles.*.arn: ~role/teams/}, fixed]
  role-in-place:
    rolePermissionsBoundary: ["arn:aws:iam::aws:policy/PowerUserAccess", aws.roles.*.permissionsBoundary]
  role-policies:
    roleAdditionalPolicies: [["arn:aws:iam::aws:policy/ReadOnlyAccess"], aws.roles.*.attachedPolicies]
