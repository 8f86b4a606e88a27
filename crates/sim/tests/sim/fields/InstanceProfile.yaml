table: instance_profiles
unreported: []
cases:
  - resource: bastion
    spec: {name: bastion, path: /team/, role: one, tags: [{key: team, value: a}]}
    arrives:
      arn: arn:aws:iam::123456789012:instance-profile/team/bastion
      role: &one arn:aws:iam::123456789012:role/one
      tags: {team: a}
    adopt: {name: bastion}
    edits:
      - set: {role: two}
        arrives: {role: &two "arn:aws:iam::123456789012:role/two"}
      - set: {tags: [{key: tier, value: b}]}
        arrives: {tags: {team: null, tier: b}}
      - {set: {name: other}, immutable: spec.name}
      - {set: {path: /other/}, immutable: spec.path}
      - {set: {role: *one}, invalid: spec.role}
      - set: {role: null}
        arrives: {role: null}

  - resource: bastion
    spec: {name: bastion, roleRef: {from: {name: one, namespace: fleet}}}
    arrives: {role: *one}
    adopt: {name: bastion}
    filled: {roleRef: null, role: one}
    edits:
      - set: {roleRef: {from: {name: two, namespace: elsewhere}}}
        arrives: {role: *two}
      - set: {roleRef: null}
        arrives: {role: null}
