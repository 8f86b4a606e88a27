table: roles
unreported: [roleLastUsed.lastUsedDate, roleLastUsed.region]
cases:
  - resource: app
    spec:
      name: app
      path: /team/
      description: First
      maxSessionDuration: 7200
      assumeRolePolicyDocument: &trust '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ec2.amazonaws.com"}}]}'
      inlinePolicies:
        read: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}]}'
      permissionsBoundary: &one arn:aws:iam::123456789012:policy/one
      policies: [*one]
      tags: [{key: team, value: a}]
    arrives:
      arn: arn:aws:iam::123456789012:role/team/app
      description: First
      maxSessionDuration: 7200
      assumeRolePolicy: *trust
      inlinePolicies: {read: {Statement: [{Action: "s3:GetObject"}]}}
      permissionsBoundary: *one
      attachedPolicies: [*one]
      tags: {team: a}
    adopt: {name: app}
    edits:
      - set: {description: Second}
        arrives: {description: Second, maxSessionDuration: 7200}
      - set: {maxSessionDuration: 10800}
        arrives: {description: Second, maxSessionDuration: 10800}
      - set:
          assumeRolePolicyDocument: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ssm.amazonaws.com"}}]}'
        arrives: {assumeRolePolicy: {Statement: [{Principal: {Service: ssm.amazonaws.com}}]}}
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
      - {set: {name: other}, immutable: spec.name}
      - {set: {path: /other/}, immutable: spec.path}
      - set: {description: null, maxSessionDuration: null, permissionsBoundary: null, policies: null}
        arrives: {description: null, maxSessionDuration: 3600, permissionsBoundary: null, attachedPolicies: []}

  - resource: app
    spec:
      name: app
      assumeRolePolicyDocument: *trust
      permissionsBoundaryRef: &here {from: {name: one, namespace: fleet}}
      policyRefs: [*here]
    arrives: {permissionsBoundary: *one, attachedPolicies: [*one]}
    adopt: {name: app}
    filled: {permissionsBoundaryRef: null, policyRefs: null, permissionsBoundary: *one, policies: [*one]}
    edits:
      - set: {permissionsBoundaryRef: &there {from: {name: two, namespace: elsewhere}}}
        arrives: {permissionsBoundary: *two}
      - set: {policyRefs: [*there]}
        arrives: {attachedPolicies: [*two]}
