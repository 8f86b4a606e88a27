sets:
  # A group hands these to its Machines, whose own cases show what they do.
  machines-in-place:
    metadata: [{labels: {tier: web}, annotations: {team: a}}, Machine.*.metadata]
    spec.deletion:
      [{nodeDeletionTimeoutSeconds: 61, nodeDrainTimeoutSeconds: 62, nodeVolumeDetachTimeoutSeconds: 63}, Machine.*.spec.deletion]
    spec.readinessGates: [[{conditionType: Paused, polarity: Negative}], Machine.*.spec.readinessGates]
    spec.taints: [[{key: tier, value: web, effect: PreferNoSchedule, propagation: Always}], Machine.*.spec.taints]
  group-in-place:
    replicas: [2, {inside.nodes.*.#: 2}]
    selector.matchLabels: [{shift: night}, {Machine.*.metadata.labels.shift: night}]
    template.metadata.labels.shift: [night, given]
    selector.matchExpressions:
      - [{key: shift, operator: In, values: [day, night]}]
      - MachineSet.*.status.selector: [~shift in, ~ in (, "~(day,night)"]
    template.spec.minReadySeconds: [5, Machine.*.spec.minReadySeconds]
  group-new-machines:
    machineNaming.template: ["node-{{ .random }}", {aws.instances.*.tags.Name: ~node-}]
    template.spec.bootstrap.configRef.kind: [EKSConfigTemplate, {boot.runcmd: ~bootstrap.sh}]
    template.spec.bootstrap.configRef.name: [other, {boot.runcmd: echo other}]
    template.spec.failureDomain: [eu-west-1b, Machine.*.status.failureDomain]
    template.spec.infrastructureRef.name: [other, {aws.instances.*.type: m5.xlarge}]
    template.spec.version: [v1.31.0, {inside.nodes.*.status.nodeInfo.kubeletVersion: ~v1.31}]
  group-script:
    template.spec.bootstrap: [{}, given]
    template.spec.bootstrap.dataSecretName: [script, {boot.text: "~tern # ours"}]
  group-moved:
    template.spec.clusterName: ["", given]
    clusterName: [skua, fixed]
  # Of three Machines the oldest is `web-…`, and the newest `new-…`.
  oldest-first:
    deletion.order: [Oldest, {Machine.*.metadata.name: "!web-"}]
    replicas: [2, given]

scenarios:
  deployment:
    long: true
    casts: [eks, second-eks, templates, deployment]
    prepare: &prepare
      - declare: [{kind: instanceProfile, arn: "arn:aws:iam::123456789012:instance-profile/nodes"}]
    with:
      # Kedge would fill an empty selector with the cluster's name.
      MachineDeployment/web: &selector {selector.matchExpressions: [{key: cluster.x-k8s.io/cluster-name, operator: Exists}]}
      AWSMachineTemplate/other: &template {template.spec: {instanceType: m5.xlarge, iamInstanceProfile: nodes, subnet: {id: subnet-0000000000000000b}}}
      EKSConfigTemplate/other: &config {template.spec.preBootstrapCommands: [echo other]}
      Secret/script: &script {stringData: {value: "#!/bin/sh\n/etc/eks/bootstrap.sh tern # ours"}}
    steps:
      - MachineDeployment/web: {template: {use: [machines-in-place]}}
      - MachineDeployment/web: {.: {use: [group-in-place]}}
      - MachineDeployment/web: {.: {use: [group-new-machines]}}
      - MachineDeployment/web: {.: {use: [group-script]}}
      - {for: 1, MachineDeployment/web: {.: {use: [group-moved]}}}

  set:
    long: true
    casts: [eks, second-eks, templates, set]
    prepare: *prepare
    with: {MachineSet/web: *selector, AWSMachineTemplate/other: *template, EKSConfigTemplate/other: *config, Secret/script: *script}
    steps:
      - MachineSet/web: {template: {use: [machines-in-place]}}
      - MachineSet/web: {.: {use: [group-in-place]}}
      - {replace: [Machine], MachineSet/web: {.: {use: [group-new-machines]}}}
      - {replace: [Machine], MachineSet/web: {.: {use: [group-script]}}}
      - {for: 1, MachineSet/web: {.: {use: [group-moved]}}}

  set-order:
    long: true
    casts: [eks, templates, set]
    prepare: *prepare
    steps:
      - with: {MachineSet/web: {replicas: 2, machineNaming.template: "mid-{{ .random }}"}}
      - with: {MachineSet/web: {replicas: 3, machineNaming.template: "new-{{ .random }}"}}
      - with: {MachineSet/web: {replicas: 2, deletion.order: Newest}}
        shows: {Machine.*.metadata.name: "!new-"}
      - with: {MachineSet/web: {replicas: 3}}
      - MachineSet/web: {.: {use: [oldest-first]}}

  deployment-rolls:
    long: true
    casts: [eks, templates, deployment]
    prepare: *prepare
    steps:
      - with: {MachineDeployment/web: {replicas: 2, machineNaming.template: "mid-{{ .random }}"}}
      - with: {MachineDeployment/web: {replicas: 3, machineNaming.template: "new-{{ .random }}"}}
      - with: {MachineDeployment/web: {replicas: 2, deletion.order: Newest}}
        shows: {Machine.*.metadata.name: "!new-"}
      - with: {MachineDeployment/web: {replicas: 3}}
      - MachineDeployment/web: {.: {use: [oldest-first]}}
      - MachineDeployment/web:
          rollout.after: [NOW, {lately.TerminateInstances.#: 2}]
        shows: {lately: {rose: 1, fell: 0}}
      - with: {AWSMachineTemplate/web: {template.spec.instanceType: m5.large}}
        MachineDeployment/web:
          rollout.strategy.rollingUpdate.maxSurge: [2, lately.rose]
      - with: {AWSMachineTemplate/web: {template.spec.instanceType: m6i.large}}
        MachineDeployment/web:
          rollout.strategy.rollingUpdate.maxSurge: [0, given]
          rollout.strategy.rollingUpdate.maxUnavailable: [2, lately.fell]
      - for: 10
        with: {AWSMachineTemplate/web: {template.spec.instanceType: c5.large}}
        MachineDeployment/web:
          rollout.strategy: [{type: OnDelete}, given]
          rollout.strategy.type: [RollingUpdate, {aws.instances.*.type: c5.large}]
      - for: 10
        with: {AWSMachineTemplate/web: {template.spec.instanceType: r5.large}, MachineDeployment/web: {paused: true}}
        MachineDeployment/web:
          paused: [false, {aws.instances.*.type: r5.large}]
      - for: 3
        do: [pin]
        with:
          MachineDeployment/web:
            remediation.maxInFlight: 1
            template.metadata.annotations: {cluster.x-k8s.io/remediate-machine: ""}
        MachineDeployment/web:
          remediation.maxInFlight: [2, {Machine.*.metadata.deletionTimestamp.#: 2}]

  health-check:
    long: true
    casts: [eks, templates, deployment]
    prepare: *prepare
    with:
      MachineDeployment/web: {replicas: 2, template.metadata.labels: {tier: web}}
      MachineHealthCheck/web: &check {clusterName: tern, selector: {matchLabels: {tier: web}}}
    steps:
      # Each machine is replaced only once the last field of a rule fits it.
      - for: 4
        do: [{condition: [1, Overheated, "True"]}]
        MachineHealthCheck/web:
          checks.unhealthyNodeConditions: [[{type: Frozen, status: "True", timeoutSeconds: 0}], given]
          checks.unhealthyNodeConditions.0.type: [Overheated, &replaced {lately.TerminateInstances.#: 1}]
      - for: 4
        do: [{condition: [1, Overheated, Unknown]}]
        MachineHealthCheck/web:
          checks.unhealthyNodeConditions.0.status: [Unknown, *replaced]
      - for: 4
        do: [{wait: 1}, {condition: [1, Overheated, Unknown]}]
        with: {MachineHealthCheck/web: {checks.unhealthyNodeConditions.0.timeoutSeconds: 3600}}
        MachineHealthCheck/web:
          checks.unhealthyNodeConditions.0.timeoutSeconds: [60, *replaced]
      - {}
      - for: 4
        do: [{mark: [Machine, Audited, "False"]}]
        MachineHealthCheck/web:
          checks.unhealthyMachineConditions: [[{type: Billed, status: "False", timeoutSeconds: 0}], given]
          checks.unhealthyMachineConditions.0.type: [Audited, *replaced]
      - {}
      - for: 4
        do: [{mark: [Machine, Audited, Unknown]}]
        MachineHealthCheck/web:
          checks.unhealthyMachineConditions.0.status: [Unknown, *replaced]
      - {}
      - for: 4
        do: [{wait: 1}, {mark: [Machine, Audited, Unknown]}]
        with: {MachineHealthCheck/web: {checks.unhealthyMachineConditions.0.timeoutSeconds: 3600}}
        MachineHealthCheck/web:
          checks.unhealthyMachineConditions.0.timeoutSeconds: [60, *replaced]
      - {}
      - for: 4
        do: [{wait: 1}, {condition: [1, Overheated, Unknown]}]
        with: {MachineHealthCheck/web: {remediation.triggerIf: {unhealthyLessThanOrEqualTo: 0}}}
        MachineHealthCheck/web:
          remediation.triggerIf.unhealthyLessThanOrEqualTo: [1, *replaced]
      - {}
      - for: 4
        do: [{wait: 1}, {condition: [1, Overheated, Unknown]}]
        with: {MachineHealthCheck/web: {remediation.triggerIf: {unhealthyInRange: "[2-3]"}}}
        MachineHealthCheck/web:
          remediation.triggerIf.unhealthyInRange: ["[1-3]", *replaced]
      - for: 5
        with: {NodeadmConfigTemplate/web: {template.spec.preNodeadmCommands: [exit 1]}, MachineHealthCheck/web: {checks: {nodeStartupTimeoutSeconds: 3600}}}
        MachineHealthCheck/web:
          checks.nodeStartupTimeoutSeconds: [240, {lately.TerminateInstances.InstanceId: ~i-}]

  health-check-targets:
    casts: [eks, templates, deployment]
    prepare: *prepare
    with: {MachineDeployment/web: {template.metadata.labels: {tier: web}}}
    steps:
      - for: 1
        with:
          MachineHealthCheck/cluster: {<<: *check, clusterName: skua}
          MachineHealthCheck/labels: {<<: *check, selector: {matchLabels: {tier: db}}}
          MachineHealthCheck/key: {<<: *check, selector: {matchExpressions: [{key: team, operator: In, values: [web]}]}}
          MachineHealthCheck/operator: {<<: *check, selector: {matchExpressions: [{key: tier, operator: NotIn, values: [web]}]}}
          MachineHealthCheck/values: {<<: *check, selector: {matchExpressions: [{key: tier, operator: In, values: [db]}]}}
        MachineHealthCheck/cluster: {clusterName: [tern, {MachineHealthCheck.cluster.status.targets: ~web-}]}
        MachineHealthCheck/labels: {selector.matchLabels: [{tier: web}, {MachineHealthCheck.labels.status.targets: ~web-}]}
        MachineHealthCheck/key: {selector.matchExpressions.0.key: [tier, {MachineHealthCheck.key.status.targets: ~web-}]}
        MachineHealthCheck/operator: {selector.matchExpressions.0.operator: [In, {MachineHealthCheck.operator.status.targets: ~web-}]}
        MachineHealthCheck/values: {selector.matchExpressions.0.values: [[web], {MachineHealthCheck.values.status.targets: ~web-}]}
