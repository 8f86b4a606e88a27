table: addons
unreported:
  - health.issues.code
  - health.issues.message
  - health.issues.resourceIDs
  - marketplaceInformation.productID
  - marketplaceInformation.productURL
  - owner
  - publisher
cases:
  - resource: one/vpc-cni
    spec:
      name: vpc-cni
      clusterName: one
      addonVersion: v1.19.2-eksbuild.1
      clientRequestToken: first-0123456789-0123456789-0123456789
      configurationValues: '{"env": {"A": "1"}}'
      podIdentityAssociations: [{serviceAccount: aws-node, roleARN: &one "arn:aws:iam::123456789012:role/one"}]
      resolveConflicts: OVERWRITE
      serviceAccountRoleARN: *one
      tags: {team: a}
    arrives:
      addonVersion: v1.19.2-eksbuild.1
      configurationValues: {env: {A: "1"}}
      podIdentityAssociations: {aws-node: *one}
      serviceAccountRoleArn: *one
      tags: {team: a}
    sent: {clientRequestToken: first-0123456789-0123456789-0123456789, resolveConflicts: OVERWRITE}
    adopt: {clusterName: one, name: vpc-cni}
    filled: {clientRequestToken: null, resolveConflicts: null}
    edits:
      - set: {addonVersion: v1.20.1-eksbuild.1}
        arrives:
          addonVersion: v1.20.1-eksbuild.1
          configurationValues: {env: {A: "1"}}
          podIdentityAssociations: {aws-node: *one}
          serviceAccountRoleArn: *one
      - set: {configurationValues: '{"env": {"A": "2"}}'}
        arrives: {configurationValues: {env: {A: "2"}}}
      - set: {podIdentityAssociations: [{serviceAccount: helper, roleARN: &two "arn:aws:iam::123456789012:role/two"}]}
        arrives: {podIdentityAssociations: {aws-node: null, helper: *two}}
      - set: {serviceAccountRoleARN: *two}
        arrives: {serviceAccountRoleArn: *two}
      - set: {tags: {team: null, tier: b}}
        arrives: {tags: {team: null, tier: b}}
      - {set: {name: kube-proxy}, immutable: spec.name}
      - {set: {clusterName: two}, immutable: spec.clusterName}
      - set: {podIdentityAssociations: [{serviceAccount: a, roleARN: *one}, {serviceAccount: a, roleARN: *two}]}
        invalid: spec.podIdentityAssociations
      # These two only say how a call is made.
      - set: {clientRequestToken: second-0123456789-0123456789-0123456789, resolveConflicts: PRESERVE}
      - set: {configurationValues: null, podIdentityAssociations: null, serviceAccountRoleARN: null}
        arrives: {configurationValues: null, podIdentityAssociations: {helper: null}, serviceAccountRoleArn: null}

  - resource: one/vpc-cni
    spec:
      name: vpc-cni
      clusterRef: &here {from: {name: one, namespace: fleet}}
      podIdentityAssociations: [{serviceAccount: aws-node, roleRef: *here}]
      serviceAccountRoleRef: *here
    arrives: {podIdentityAssociations: {aws-node: *one}, serviceAccountRoleArn: *one}
    adopt: {clusterName: one, name: vpc-cni}
    filled:
      clusterRef: null
      clusterName: one
      podIdentityAssociations: [{serviceAccount: aws-node, roleARN: *one}]
      serviceAccountRoleRef: null
      serviceAccountRoleARN: *one
    edits:
      - set: {serviceAccountRoleRef: &there {from: {name: two, namespace: elsewhere}}}
        arrives: {serviceAccountRoleArn: *two}
      - set: {podIdentityAssociations: [{serviceAccount: aws-node, roleRef: *there}]}
        arrives: {podIdentityAssociations: {aws-node: *two}}
      - {set: {clusterRef: *there}, immutable: spec.clusterRef}
