table: nodegroups
unreported:
  - health.issues.code
  - health.issues.message
  - health.issues.resourceIDs
  - resources.remoteAccessSecurityGroup
cases:
  - resource: one/general
    spec:
      name: general
      clusterName: one
      amiType: AL2023_ARM_64_STANDARD
      capacityType: SPOT
      clientRequestToken: first-0123456789-0123456789-0123456789
      diskSize: 40
      instanceTypes: [m7g.large, m6g.large]
      labels: {pool: a}
      nodeRole: &one arn:aws:iam::123456789012:role/one
      releaseVersion: 1.31.7-20260101
      remoteAccess: {ec2SshKey: admin, sourceSecurityGroups: [sg-one]}
      scalingConfig: {minSize: 2, desiredSize: 3, maxSize: 4}
      subnets: [subnet-one]
      tags: {team: a}
      taints: [{key: gpu, value: a, effect: NO_SCHEDULE}]
      updateConfig: {maxUnavailable: 2}
      version: "1.31"
    arrives:
      amiType: AL2023_ARM_64_STANDARD
      capacityType: SPOT
      diskSize: 40
      instanceTypes: [m7g.large, m6g.large]
      labels: {pool: a}
      nodeRole: *one
      releaseVersion: 1.31.7-20260101
      remoteAccess: {ec2SshKey: admin, sourceSecurityGroups: [sg-one]}
      scalingConfig: {minSize: 2, desiredSize: 3, maxSize: 4}
      subnets: [subnet-one]
      tags: {team: a}
      taints: [{key: gpu, value: a, effect: NO_SCHEDULE}]
      updateConfig: {maxUnavailable: 2}
    sent: {clientRequestToken: first-0123456789-0123456789-0123456789, version: "1.31"}
    adopt: {clusterName: one, name: general}
    filled: {clientRequestToken: null, releaseVersion: null}
    edits:
      - set: {labels: {pool: null, zone: b}}
        arrives: {labels: {pool: null, zone: b}}
      - set: {releaseVersion: 1.31.8-20260202}
        arrives: {releaseVersion: 1.31.8-20260202, version: "1.31"}
      - set: {scalingConfig: {minSize: 5, desiredSize: 6, maxSize: 7}}
        arrives: {scalingConfig: {minSize: 5, desiredSize: 6, maxSize: 7}}
      - set: {tags: {team: null, tier: b}}
        arrives: {tags: {team: null, tier: b}}
      - set: {taints: [{key: gpu, value: b, effect: NO_SCHEDULE}]}
        arrives: {taints: [{key: gpu, value: b, effect: NO_SCHEDULE}]}
      - set: {taints: [{key: spot, effect: NO_EXECUTE}]}
        arrives: {taints: [{key: spot, value: null, effect: NO_EXECUTE}]}
      - set: {taints: [{key: a, value: b, effect: NO_EXECUTE}, {key: a, value: c, effect: NO_EXECUTE}]}
        invalid: spec.taints
      - set: {updateConfig: {maxUnavailable: 3}}
        arrives: {updateConfig: {maxUnavailable: 3}}
      - set: {updateConfig: {maxUnavailable: null, maxUnavailablePercentage: 50}}
        arrives: {updateConfig: {maxUnavailable: null, maxUnavailablePercentage: 50}}
      # The cluster stays at 1.31. The scenarios of upgrades take node groups along.
      - {set: {version: "1.32", releaseVersion: null}, invalid: spec.version}
      - {set: {releaseVersion: 1.32.1-20260202}, invalid: spec.releaseVersion}
      - {set: {name: other}, immutable: spec.name}
      - {set: {clusterName: two}, immutable: spec.clusterName}
      - {set: {amiType: BOTTLEROCKET_ARM_64}, immutable: spec.amiType}
      - {set: {capacityType: ON_DEMAND}, immutable: spec.capacityType}
      - {set: {diskSize: 80}, immutable: spec.diskSize}
      - {set: {instanceTypes: [m7g.xlarge]}, immutable: spec.instanceTypes}
      - {set: {nodeRole: "arn:aws:iam::123456789012:role/two"}, immutable: spec.nodeRole}
      - {set: {remoteAccess: {ec2SshKey: other}}, immutable: spec.remoteAccess.ec2SshKey}
      - set: {remoteAccess: {sourceSecurityGroups: [sg-two]}}
        immutable: spec.remoteAccess.sourceSecurityGroups
      - {set: {subnets: [subnet-two]}, immutable: spec.subnets}
      - {set: {launchTemplate: {id: lt-one}}, immutable: spec.launchTemplate.id}
      - set: {clientRequestToken: second-0123456789-0123456789-0123456789, instanceTypes: [m6g.large, m7g.large]}

  - resource: one/general
    spec:
      name: general
      clusterRef: &here {from: {name: one, namespace: fleet}}
      nodeRoleRef: *here
      remoteAccess: {ec2SshKey: admin, sourceSecurityGroupRefs: [*here]}
      subnetRefs: [*here]
      updateConfig: {maxUnavailablePercentage: 25}
    arrives:
      nodeRole: *one
      remoteAccess: {sourceSecurityGroups: [sg-one]}
      subnets: [subnet-one]
      updateConfig: {maxUnavailablePercentage: 25}
    adopt: {clusterName: one, name: general}
    filled:
      clusterRef: null
      clusterName: one
      nodeRoleRef: null
      nodeRole: *one
      remoteAccess: {sourceSecurityGroupRefs: null, sourceSecurityGroups: [sg-one]}
      subnetRefs: null
      subnets: [subnet-one]
    edits:
      - {set: {clusterRef: &there {from: {name: two, namespace: elsewhere}}}, immutable: spec.clusterRef}
      - {set: {nodeRoleRef: *there}, immutable: spec.nodeRoleRef}
      - set: {remoteAccess: {sourceSecurityGroupRefs: [*there]}}
        immutable: spec.remoteAccess.sourceSecurityGroupRefs
      - {set: {subnetRefs: [*there]}, immutable: spec.subnetRefs}

  - resource: one/general
    spec:
      name: general
      clusterName: one
      nodeRole: *one
      subnets: [subnet-one]
      launchTemplate: {id: lt-one, name: one, version: "1"}
    arrives: {launchTemplate: {id: lt-one, version: "1"}}
    adopt: {clusterName: one, name: general}
    edits:
      - set: {launchTemplate: {version: "2"}}
        arrives: {launchTemplate: {id: lt-one, version: "2"}}
      - {set: {launchTemplate: {id: lt-two}}, immutable: spec.launchTemplate.id}
      - {set: {launchTemplate: {id: null, name: two}}, immutable: spec.launchTemplate.name}
      - {set: {launchTemplate: {name: two}}, warns: spec.launchTemplate.name}
      - {set: {launchTemplate: {version: $Latest}}, warns: spec.launchTemplate.version}
