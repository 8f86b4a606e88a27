table: policies
unreported: []
cases:
  - resource: read
    spec:
      name: read
      path: /team/
      description: First
      policyDocument: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}]}'
      tags: [{key: team, value: a}]
    arrives:
      arn: arn:aws:iam::123456789012:policy/team/read
      description: First
      document: {Statement: [{Action: "s3:GetObject"}]}
      tags: {team: a}
    adopt: {arn: "arn:aws:iam::123456789012:policy/team/read"}
    edits:
      - set:
          policyDocument: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:PutObject", "Resource": "*"}]}'
        arrives: {document: {Statement: [{Action: "s3:PutObject"}]}}
      - set: {tags: [{key: tier, value: b}]}
        arrives: {tags: {team: null, tier: b}}
      - {set: {name: write}, immutable: spec.name}
      - {set: {path: /other/}, immutable: spec.path}
      - {set: {description: Second}, immutable: spec.description}
