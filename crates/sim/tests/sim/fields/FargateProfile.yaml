table: fargate_profiles
unreported:
  - health.issues.code
  - health.issues.message
  - health.issues.resourceIDs
cases:
  - resource: one/batch
    spec:
      name: batch
      clusterName: one
      clientRequestToken: first-0123456789-0123456789-0123456789
      podExecutionRoleARN: &one "arn:aws:iam::123456789012:role/one"
      selectors: [&jobs {namespace: jobs, labels: {size: small}}, &shop {namespace: shop-*}]
      subnets: [subnet-one]
      tags: {team: a}
    arrives:
      podExecutionRoleArn: *one
      selectors: [*jobs, *shop]
      subnets: [subnet-one]
      tags: {team: a}
    sent: {clientRequestToken: first-0123456789-0123456789-0123456789}
    adopt: {clusterName: one, name: batch}
    filled: {clientRequestToken: null}
    edits:
      - set: {tags: {team: null, tier: b}}
        arrives: {tags: {team: null, tier: b}}
      - set: {selectors: [{namespace: shop-*, labels: {}}, *jobs]}
      - set: {clientRequestToken: second-0123456789-0123456789-0123456789}
      - {set: {selectors: [{namespace: bank, labels: {size: large}}]}, immutable: spec.selectors}
      - {set: {subnets: [subnet-two]}, immutable: spec.subnets}
      - set: {podExecutionRoleARN: "arn:aws:iam::123456789012:role/two"}
        immutable: spec.podExecutionRoleARN
      - {set: {name: other}, immutable: spec.name}
      - {set: {clusterName: two}, immutable: spec.clusterName}

  - resource: one/batch
    spec:
      name: batch
      clusterRef: &here {from: {name: one, namespace: fleet}}
      podExecutionRoleRef: *here
      selectors: [*shop]
      subnetRefs: [*here]
    arrives: {podExecutionRoleArn: *one, subnets: [subnet-one]}
    adopt: {clusterName: one, name: batch}
    filled:
      clusterRef: null
      clusterName: one
      podExecutionRoleRef: null
      podExecutionRoleARN: *one
      subnetRefs: null
      subnets: [subnet-one]
    edits:
      - set: {podExecutionRoleRef: &there {from: {name: two, namespace: elsewhere}}}
        immutable: spec.podExecutionRoleRef
      - {set: {subnetRefs: [*there]}, immutable: spec.subnetRefs}
      - {set: {clusterRef: *there}, immutable: spec.clusterRef}
