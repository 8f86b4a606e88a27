sets:
  # Each is the one field between a control plane and its credentials.
  allowed-by-list:
    allowedNamespaces: [{list: [others]}, given]
    allowedNamespaces.list: [[fleet], &let-in {AWSManagedControlPlane.tern.status.kedge.state: Ready}]
  allowed-by-labels:
    allowedNamespaces: [{selector: {matchLabels: {tier: outer}}}, given]
    allowedNamespaces.selector.matchLabels: [{tier: inner}, *let-in]
  allowed-by-key:
    allowedNamespaces: [{selector: {matchExpressions: [{key: team, operator: In, values: [inner]}]}}, given]
    allowedNamespaces.selector.matchExpressions.0.key: [tier, *let-in]
  allowed-by-operator:
    allowedNamespaces: [{selector: {matchExpressions: [{key: tier, operator: NotIn, values: [inner]}]}}, given]
    allowedNamespaces.selector.matchExpressions.0.operator: [In, *let-in]
  allowed-by-values:
    allowedNamespaces: [{selector: {matchExpressions: [{key: tier, operator: In, values: [outer]}]}}, given]
    allowedNamespaces.selector.matchExpressions.0.values: [[inner], *let-in]

scenarios:
  identities:
    casts: [eks]
    prepare:
      - declare:
          - {kind: role, arn: &one "arn:aws:iam::123456789012:role/one"}
          - {kind: role, arn: &two "arn:aws:iam::123456789012:role/two"}
    with:
      Namespace/fleet: {metadata.labels: {tier: inner}}
      AWSClusterControllerIdentity/default: {allowedNamespaces: {}}
      AWSClusterRoleIdentity/role:
        {allowedNamespaces: {}, roleARN: *one, sourceIdentityRef: {kind: AWSClusterControllerIdentity, name: default}}
      AWSClusterStaticIdentity/keys: {allowedNamespaces: {}, secretRef: first}
      Secret/kedge-system/first: {stringData: {AccessKeyID: FIRST, SecretAccessKey: secret}}
      Secret/kedge-system/second: {stringData: {AccessKeyID: SECOND, SecretAccessKey: secret}}
      AWSManagedControlPlane/tern: {identityRef: {kind: AWSClusterControllerIdentity, name: default}}
    steps:
      - {for: 1, AWSClusterControllerIdentity/default: {.: {use: [allowed-by-list]}}}
      - {for: 1, AWSClusterControllerIdentity/default: {.: {use: [allowed-by-labels]}}}
      - {for: 1, AWSClusterControllerIdentity/default: {.: {use: [allowed-by-key]}}}
      - {for: 1, AWSClusterControllerIdentity/default: {.: {use: [allowed-by-operator]}}}
      - {for: 1, AWSClusterControllerIdentity/default: {.: {use: [allowed-by-values]}}}
      - for: 11
        AWSManagedControlPlane/tern:
          identityRef: [{kind: AWSClusterRoleIdentity, name: role}, {calls.AssumeRole.RoleArn: *one, calls.DescribeCluster.caller.key: ~ASIA}]
      - for: 11
        AWSClusterRoleIdentity/role:
          durationSeconds: [1800, calls.AssumeRole.DurationSeconds]
          externalID: [ours, calls.AssumeRole.ExternalId]
          inlinePolicy: ['{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}]}', calls.AssumeRole.Policy]
          policyARNs: [["arn:aws:iam::aws:policy/PowerUserAccess"], {calls.AssumeRole.PolicyArns: ~PowerUserAccess}]
          roleARN: [*two, calls.AssumeRole.RoleArn]
          sessionName: [night-shift, calls.AssumeRole.RoleSessionName]
          sourceIdentityRef:
            - {kind: AWSClusterStaticIdentity, name: keys}
            - {calls.AssumeRole.caller.key: FIRST, AWSClusterRoleIdentity.role.status.kedge.uses.name: keys}
      - for: 11
        AWSClusterStaticIdentity/keys:
          secretRef: [second, {calls.AssumeRole.caller.key: SECOND}]
      - {for: 1, AWSClusterRoleIdentity/role: {.: {use: [allowed-by-list]}}}
      - {for: 1, AWSClusterRoleIdentity/role: {.: {use: [allowed-by-labels]}}}
      - {for: 1, AWSClusterRoleIdentity/role: {.: {use: [allowed-by-key]}}}
      - {for: 1, AWSClusterRoleIdentity/role: {.: {use: [allowed-by-operator]}}}
      - {for: 1, AWSClusterRoleIdentity/role: {.: {use: [allowed-by-values]}}}
      - {for: 1, AWSClusterStaticIdentity/keys: {.: {use: [allowed-by-list]}}}
      - {for: 1, AWSClusterStaticIdentity/keys: {.: {use: [allowed-by-labels]}}}
      - {for: 1, AWSClusterStaticIdentity/keys: {.: {use: [allowed-by-key]}}}
      - {for: 1, AWSClusterStaticIdentity/keys: {.: {use: [allowed-by-operator]}}}
      - {for: 1, AWSClusterStaticIdentity/keys: {.: {use: [allowed-by-values]}}}

  export:
    with:
      User/one: {name: user-one}
      User/two: {name: user-two}
      Group/two: {name: group-two, path: /staff/}
      ConfigMap/first: {}
      ConfigMap/second: {}
      Secret/second: {}
      Secret/elsewhere/third: {}
      FieldExport/name:
        from: {path: .spec.name, resource: {group: iam.services.k8s.aws, kind: User, name: one}}
        to: {kind: configmap, name: first, key: a}
    steps:
      - FieldExport/name: {from.resource.name: [two, {ConfigMap.first.data.a: user-two}]}
      - FieldExport/name: {from.resource.kind: [Group, {ConfigMap.first.data.a: group-two}]}
      - FieldExport/name: {from.path: [.spec.path, {ConfigMap.first.data.a: /staff/}]}
      - FieldExport/name: {to.key: [b, {ConfigMap.first.data.b: /staff/}]}
      - FieldExport/name: {to.name: [second, {ConfigMap.second.data.b: /staff/}]}
      - FieldExport/name: {to.kind: [secret, {Secret.second.data.b: /staff/}]}
      - for: 1
        FieldExport/name:
          to.name: [third, given]
          to.namespace: [elsewhere, {Secret.third.data.b: /staff/}]
      - for: 1
        FieldExport/name:
          from.resource: [{group: s3.services.k8s.aws, kind: Group, name: two}, given]
          from.resource.group: [iam.services.k8s.aws, {Secret.third.data.c: /staff/}]
          to.key: [c, given]
