table: groups
unreported: []
cases:
  - resource: admins
    spec:
      name: admins
      path: /team/
      inlinePolicies:
        read: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}]}'
      policies: [&one "arn:aws:iam::123456789012:policy/one"]
    arrives:
      arn: arn:aws:iam::123456789012:group/team/admins
      inlinePolicies: {read: {Statement: [{Action: "s3:GetObject"}]}}
      attachedPolicies: [*one]
    adopt: {name: admins}
    edits:
      - set:
          inlinePolicies:
            read: null
            write: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:PutObject", "Resource": "*"}]}'
        arrives: {inlinePolicies: {read: null, write: {Statement: [{Action: "s3:PutObject"}]}}}
      - set: {policies: [&two "arn:aws:iam::123456789012:policy/two"]}
        arrives: {attachedPolicies: [*two]}
      - set: {path: /other/}
        arrives: {arn: "arn:aws:iam::123456789012:group/other/admins"}
      - {set: {name: other}, immutable: spec.name}
      - set: {policies: null, inlinePolicies: null}
        arrives: {attachedPolicies: [], inlinePolicies: {write: null}}

  - resource: admins
    spec:
      name: admins
      policyRefs: [{from: {name: one, namespace: fleet}}]
    arrives: {attachedPolicies: [*one]}
    adopt: {name: admins}
    filled: {policyRefs: null, policies: [*one]}
    edits:
      - set: {policyRefs: [{from: {name: two, namespace: elsewhere}}]}
        arrives: {attachedPolicies: [*two]}
