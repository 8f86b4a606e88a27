scenarios:
  network-made:
    casts: [eks]
    with: {AWSManagedControlPlane/tern: {network: null}}
    steps:
      - AWSManagedControlPlane/tern:
          network.additionalControlPlaneIngressRules:
            - - {description: agents, protocol: udp, fromPort: 8125, toPort: 8126, cidrBlocks: [192.0.2.0/24],
                 ipv6CidrBlocks: ["2001:db8::/64"]}
            - calls.AuthorizeSecurityGroupIngress.IpPermissions:
                - {IpProtocol: udp, FromPort: 8125, ToPort: 8126, IpRanges: {CidrIp: 192.0.2.0/24, Description: agents}}
                - {Ipv6Ranges.CidrIpv6: "2001:db8::/64"}
          network.vpc.emptyRoutesDefaultVPCSecurityGroup: [true, {calls.RevokeSecurityGroupEgress.#: 1}]
          network.vpc.privateDnsHostnameTypeOnLaunch: [resource-name, calls.ModifySubnetAttribute.PrivateDnsHostnameTypeOnLaunch]
          network.vpc.secondaryCidrBlocks: [[{ipv4CidrBlock: 10.9.0.0/16}], {aws.vpcs: ~10.9.0.0/16}]
          network.vpc.tags: [{team: a}, aws.vpcs.*.tags]
          secondaryCidrBlock: [100.64.0.0/16, {aws.subnets: ~100.64.0.0/18, inside.eniconfigs.eu-west-1a.spec.subnet: ~subnet-}]
      - AWSManagedControlPlane/tern:
          network.additionalControlPlaneIngressRules.1: [&rule {description: peers, protocol: tcp, fromPort: 1, toPort: 2}, given]
          network.additionalControlPlaneIngressRules.1.natGatewaysIPsSource: [true, warns]
          network.additionalControlPlaneIngressRules.0.sourceSecurityGroupRoles: [[node], warns]
          network.additionalNodeIngressRules:
            - - {<<: *rule, cidrBlocks: [192.0.2.0/24], ipv6CidrBlocks: ["2001:db8::/64"], sourceSecurityGroupIds: [sg-one],
                 sourceSecurityGroupRoles: [node], natGatewaysIPsSource: false}
            - warns
          network.cni.cniIngressRules: [[*rule], warns]
          network.nodePortIngressRuleCidrBlocks: [[192.0.2.0/24], warns]
          network.vpc.internetGatewayId: [igw-01, warns]
      - fresh: true
        replace: ["*"]
        AWSManagedControlPlane/tern:
          network.vpc.cidrBlock: [10.8.0.0/16, {aws.vpcs: ~10.8.0.0/16}, fixed]
          network.vpc.subnetSchema: [PreferPublic, {calls.CreateSubnet: {CidrBlock: 10.8.64.0/18, TagSpecification: ~subnet-public}}, fixed]
      - replace: ["*"]
        AWSManagedControlPlane/tern:
          network.vpc.availabilityZoneUsageLimit: [2, {aws.subnets.*.#: 4}]
          restrictPrivateSubnets: [true, {aws.clusters.tern.resourcesVpcConfig.subnetIds: "!public"}]
      - with: {AWSManagedControlPlane/tern: {network.vpc.availabilityZoneUsageLimit: null}}
        replace: ["*"]
        AWSManagedControlPlane/tern:
          network.vpc.availabilityZoneSelection: [Random, {aws.vpcs.*.tags.kedge/zones: eu-west-1c eu-west-1a eu-west-1b}]

  network-listed:
    casts: [eks]
    with:
      AWSManagedControlPlane/tern:
        network:
          vpc: {ipv6: {}}
          subnets:
            - {id: outer, cidrBlock: 10.0.0.0/24, availabilityZone: eu-west-1a, isPublic: true}
            - {id: inner, cidrBlock: 10.0.1.0/24, availabilityZone: eu-west-1b}
    steps:
      - AWSManagedControlPlane/tern:
          network.subnets.0.tags: [{tier: outer}, aws.subnets.outer.tags]
          network.subnets.0.natGatewayId: [nat-01, warns]
          network.subnets.0.routeTableId: [rtb-01, warns]
          network.subnets.2.id: [third, aws.subnets.*.tags.Name]
          network.subnets.2.cidrBlock: [10.0.2.0/24, calls.CreateSubnet.CidrBlock]
          network.subnets.2.availabilityZone: [eu-west-1c, calls.CreateSubnet.AvailabilityZone]
          network.subnets.2.isPublic: [true, {aws.subnets.third.tags.kubernetes.io/role/elb: 1}]
          network.subnets.2.isIpv6: [false, {calls.CreateSubnet: {Ipv6CidrBlock: null}}]
          network.vpc.ipv6.egressOnlyInternetGatewayId: [eigw-01, warns]
      - AWSManagedControlPlane/tern:
          network.subnets.3: [{id: fourth, cidrBlock: 10.0.3.0/24, availabilityZone: eu-west-1c}, given]
          # In the range that the sandbox gives this VPC
          network.subnets.3.ipv6CidrBlock: ["2600:1f14:25e5:b463::/64", calls.CreateSubnet.Ipv6CidrBlock]

  network-borrowed:
    casts: [eks]
    prepare:
      - declare:
          - {kind: vpc, id: vpc-other}
          - {kind: subnet, id: subnet-one, zone: eu-west-1a, vpc: vpc-other}
          - {kind: subnet, id: subnet-two, zone: eu-west-1b, vpc: vpc-other}
          - {kind: subnet, id: subnet-spare, zone: eu-west-1b}
          - {kind: securityGroup, id: sg-one}
          - {kind: securityGroup, id: sg-two, vpc: vpc-other}
    steps:
      - AWSManagedControlPlane/tern:
          network.securityGroupOverrides: [{node-eks-additional: sg-one}, {aws.clusters.tern.resourcesVpcConfig.securityGroupIds: sg-one}]
          network.subnets.1.resourceID: [subnet-spare, aws.clusters.tern.resourcesVpcConfig.subnetIds]
      - replace: ["*"]
        AWSManagedControlPlane/tern:
          network: [{additionalControlPlaneIngressRules: [*rule]}, given]
          network.vpc.id: [vpc-other, {aws.clusters.tern.resourcesVpcConfig.subnetIds: [subnet-one, subnet-two]}]
          network.additionalControlPlaneIngressRules.0.sourceSecurityGroupIds:
            [[sg-two], calls.AuthorizeSecurityGroupIngress.IpPermissions.Groups.GroupId]
