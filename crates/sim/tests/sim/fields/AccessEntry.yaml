table: access_entries
unreported: []
cases:
  - resource: one/arn:aws:iam::123456789012:role/two
    spec:
      clusterName: one
      principalARN: &two "arn:aws:iam::123456789012:role/two"
      type: STANDARD
      username: ops
      kubernetesGroups: [auditors, viewers]
      accessPolicies:
        - policyARN: &view "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy"
          accessScope: {type: namespace, namespaces: [shop, shop-*]}
      tags: {team: a}
    arrives:
      type: STANDARD
      username: ops
      kubernetesGroups: [auditors, viewers]
      accessPolicies:
        "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy": {type: namespace, namespaces: [shop, shop-*]}
      tags: {team: a}
    adopt: {clusterName: one, principalARN: *two}
    edits:
      - set: {username: oncall}
        arrives: {username: oncall, kubernetesGroups: [auditors, viewers]}
      - set: {kubernetesGroups: [editors, auditors]}
        arrives: {username: oncall, kubernetesGroups: [auditors, editors]}
      - set: {kubernetesGroups: [auditors, editors]}
      - set: {accessPolicies: [{policyARN: *view, accessScope: {type: namespace, namespaces: [bank]}}]}
        arrives:
          accessPolicies:
            "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy": {namespaces: [bank]}
      - set:
          accessPolicies:
            - policyARN: "arn:aws:eks::aws:cluster-access-policy/AmazonEKSEditPolicy"
              accessScope: {type: cluster}
        arrives:
          accessPolicies:
            "arn:aws:eks::aws:cluster-access-policy/AmazonEKSEditPolicy": {type: cluster}
            "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy": null
      - set: {tags: {team: null, tier: b}}
        arrives: {tags: {team: null, tier: b}}
      - {set: {type: EC2_LINUX}, immutable: spec.type}
      - {set: {principalARN: "arn:aws:iam::123456789012:role/one"}, immutable: spec.principalARN}
      - {set: {clusterName: two}, immutable: spec.clusterName}
      - set: {username: null, kubernetesGroups: null, accessPolicies: null}
        arrives:
          username: "arn:aws:sts::123456789012:assumed-role/two/{{SessionName}}"
          kubernetesGroups: []
          accessPolicies:
            "arn:aws:eks::aws:cluster-access-policy/AmazonEKSEditPolicy": null

  - resource: one/arn:aws:iam::123456789012:role/two
    spec:
      clusterRef: {from: {name: one, namespace: fleet}}
      principalARN: *two
      type: EC2_LINUX
    arrives: {type: EC2_LINUX, kubernetesGroups: ["system:nodes"]}
    adopt: {clusterName: one, principalARN: *two}
    filled: {clusterRef: null, clusterName: one, username: null, kubernetesGroups: null}
    edits:
      - set: {kubernetesGroups: []}
      - set: {kubernetesGroups: ["system:nodes"], username: "system:node:{{EC2PrivateDNSName}}"}
      - {set: {username: ops}, immutable: spec.username}
      - {set: {clusterRef: {from: {name: two, namespace: elsewhere}}}, immutable: spec.clusterRef}
