table: pod_identities
unreported: [ownerARN]
cases:
  - resource: one/shop/web
    spec:
      clusterName: one
      namespace: shop
      serviceAccount: web
      clientRequestToken: first-0123456789-0123456789-0123456789
      roleARN: &one "arn:aws:iam::123456789012:role/one"
      targetRoleARN: &far "arn:aws:iam::444455556666:role/far"
      disableSessionTags: true
      policy: '{"Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}]}'
      tags: {team: a}
    arrives:
      roleArn: *one
      targetRoleArn: *far
      disableSessionTags: true
      policy: {Statement: [{Action: "s3:GetObject"}]}
      tags: {team: a}
    sent: {clientRequestToken: first-0123456789-0123456789-0123456789}
    adopt: {clusterName: one, associationID: FROM_STATUS}
    filled: {clientRequestToken: null}
    edits:
      - set: {roleARN: &two "arn:aws:iam::123456789012:role/two"}
        arrives: {roleArn: *two, targetRoleArn: *far, policy: {Statement: [{Action: "s3:GetObject"}]}}
      - set: {targetRoleARN: *one}
        arrives: {targetRoleArn: *one}
      - set: {policy: '{"Statement": {"Resource": ["*"], "Action": ["s3:GetObject"], "Effect": "Allow"}}'}
      - set: {policy: '{"Statement": [{"Effect": "Allow", "Action": "sqs:*", "Resource": "*"}]}'}
        arrives: {policy: {Statement: [{Action: "sqs:*"}]}}
      - set: {tags: {team: null, tier: b}}
        arrives: {tags: {team: null, tier: b}}
      - set: {clientRequestToken: second-0123456789-0123456789-0123456789}
      - {set: {disableSessionTags: false}, invalid: spec.policy}
      - {set: {namespace: bank}, immutable: spec.namespace}
      - {set: {serviceAccount: worker}, immutable: spec.serviceAccount}
      - {set: {clusterName: two}, immutable: spec.clusterName}
      - set: {targetRoleARN: null, disableSessionTags: null, policy: null}
        arrives: {targetRoleArn: null, disableSessionTags: false, policy: null}

  - resource: one/shop/web
    spec:
      clusterRef: &here {from: {name: one, namespace: fleet}}
      namespace: shop
      serviceAccount: web
      roleRef: *here
      targetRoleRef: *here
    arrives: {roleArn: *one, targetRoleArn: *one}
    adopt: {clusterName: one, associationID: FROM_STATUS}
    filled:
      clusterRef: null
      clusterName: one
      roleRef: null
      roleARN: *one
      targetRoleRef: null
      targetRoleARN: *one
    edits:
      - set: {roleRef: &there {from: {name: two, namespace: elsewhere}}}
        arrives: {roleArn: *two}
      - set: {targetRoleRef: *there}
        arrives: {targetRoleArn: *two}
      - {set: {clusterRef: *there}, immutable: spec.clusterRef}
      - set: {targetRoleRef: null}
        arrives: {targetRoleArn: null}
