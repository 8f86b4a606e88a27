table: users
unreported: [passwordLastUsed]
cases:
  - resource: ada
    spec:
      name: ada
      path: /team/
      inlinePolicies:
        read: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}]}'
      permissionsBoundary: &one arn:aws:iam::123456789012:policy/one
      policies: [*one]
      tags: [{key: team, value: a}]
    arrives:
      arn: arn:aws:iam::123456789012:user/team/ada
      inlinePolicies: {read: {Statement: [{Action: "s3:GetObject"}]}}
      permissionsBoundary: *one
      attachedPolicies: [*one]
      tags: {team: a}
    sent: {PermissionsBoundary: *one}
    adopt: {name: ada}
    edits:
      - set:
          inlinePolicies:
            read: null
            write: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:PutObject", "Resource": "*"}]}'
        arrives: {inlinePolicies: {read: null, write: {Statement: [{Action: "s3:PutObject"}]}}}
      - set: {permissionsBoundary: &two "arn:aws:iam::123456789012:policy/two"}
        arrives: {permissionsBoundary: *two}
      - set: {policies: [*two]}
        arrives: {attachedPolicies: [*two]}
      - set: {tags: [{key: tier, value: b}]}
        arrives: {tags: {team: null, tier: b}}
      - set: {path: /other/}
        arrives: {arn: "arn:aws:iam::123456789012:user/other/ada"}
      - {set: {name: other}, immutable: spec.name}
      - set: {permissionsBoundary: null, policies: null}
        arrives: {permissionsBoundary: null, attachedPolicies: []}

  - resource: ada
    spec:
      name: ada
      permissionsBoundaryRef: &here {from: {name: one, namespace: fleet}}
      policyRefs: [*here]
    arrives: {permissionsBoundary: *one, attachedPolicies: [*one]}
    adopt: {name: ada}
    filled: {permissionsBoundaryRef: null, policyRefs: null, permissionsBoundary: *one, policies: [*one]}
    edits:
      - set: {permissionsBoundaryRef: &there {from: {name: two, namespace: elsewhere}}}
        arrives: {permissionsBoundary: *two}
      - set: {policyRefs: [*there]}
        arrives: {attachedPolicies: [*two]}
