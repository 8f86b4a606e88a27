scenarios:
  instance:
    casts: [eks, machine]
    prepare: &prepare
      - declare:
          - {kind: keyPair, name: staff}
          - {kind: securityGroup, id: sg-one}
          - {kind: securityGroup, id: sg-two, name: second}
          - {kind: securityGroup, id: sg-override}
          - {kind: subnet, id: subnet-inner, zone: eu-west-1b, tags: {tier: inner}}
          - {kind: subnet, id: subnet-outer, zone: eu-west-1b, public: true}
          - {kind: networkInterface, id: eni-01, subnet: subnet-0000000000000000a}
          - {kind: image, id: ami-0000000000000000e, name: amazon-eks-node-al2023-x86_64-standard-1.32-v20260101}
          - {kind: image, id: ami-0000000000000000f, name: ours-flatcar-1.32.0, owner: "111122223333"}
          - {kind: instanceProfile, arn: "arn:aws:iam::123456789012:instance-profile/nodes"}
          - {kind: instanceProfile, arn: "arn:aws:iam::123456789012:instance-profile/others"}
    steps:
      - AWSMachine/web:
          .: {use: [instance-in-place]}
          additionalSecurityGroups:
            - [{id: sg-one}, {filters: [{name: group-name, values: [second]}]}]
            - {aws.instances.*.groups: [sg-one, sg-two], calls.DescribeSecurityGroups.Filter.Value: second}
          instanceMetadataOptions:
            - {httpEndpoint: disabled, httpProtocolIpv6: enabled, httpPutResponseHopLimit: 5, httpTokens: optional}
            - aws.instances.*.metadataOptions
          cloudInit.secretCount: [2, warns]
          cloudInit.secretPrefix: [boot, warns]
          cloudInit.secureSecretsBackend: [secrets-manager, warns]
          providerID: ["aws:///eu-west-1a/i-0123456789abcdef1", warns]
      - {fresh: true, replace: [Machine], AWSMachine/web: {rootVolume: [{size: 40}, given], rootVolume.deviceName: [/dev/sda1, warns]}}
      - {fresh: true, replace: [Machine], AWSMachine/web: {.: {use: [launch, instance], fixed: true}}}
      - {fresh: true, replace: [Machine]}
      - {replace: [Machine], AWSMachine/web: {.: {use: [launch-by-name, instance-by-filter, spot], fixed: true}}}
      - {fresh: true, replace: [Machine]}
      - {replace: [Machine], AWSMachine/web: {.: {use: [launch-by-type, instance-interfaces], fixed: true}}}
      - for: 10
        AWSMachine/web:
          instanceID: [i-0123456789abcdef0, {AWSMachine.web.status.kedge.waits.code: machine-lost}]

  instance-template:
    long: true
    casts: [eks, templates, deployment, secrets]
    prepare: *prepare
    steps:
      - AWSMachineTemplate/web:
          template.spec: {use: [launch, launch-metadata, launch-groups, instance, instance-in-place]}
          template.spec.cloudInit.secretCount: [2, {AWSMachine.*.status.kedge.warnings: ~secretCount has no effect}]
          template.spec.cloudInit.secretPrefix: [boot, {AWSMachine.*.status.kedge.warnings: ~secretPrefix has no effect}]
          template.spec.cloudInit.secureSecretsBackend: [secrets-manager, {AWSMachine.*.status.kedge.warnings: ~Backend has no effect}]
          template.spec.rootVolume.deviceName: [/dev/sda1, {AWSMachine.*.status.kedge.warnings: ~deviceName has no effect}]
          template.metadata: [{labels: {tier: web}, annotations: {team: a}}, AWSMachine.*.metadata]
        NodeadmConfigTemplate/web: {template.spec: {use: [cloud-init, nodeadm-config]}}
      - AWSMachineTemplate/web:
          template.spec.cloudInit.insecureSkipSecretsManager: [true, {AWSMachine.*.status.kedge.warnings: "!content from Secrets"}]
      - {fresh: true, AWSMachineTemplate/web: {template.spec: {use: [launch-by-name, instance-by-filter, spot]}}}
      - {fresh: true, AWSMachineTemplate/web: {template.spec: {use: [launch-by-type, instance-interfaces]}}}
      - {fresh: true, for: 1, AWSMachineTemplate/web: {template.spec: {use: [launch-without-metadata]}}}

  instance-user-data:
    casts: [eks, machine, secrets]
    prepare: *prepare
    with: {NodeadmConfig/web: {files: [{path: /etc/token, contentFrom: {secret: {name: one, key: first}}}]}}
    steps:
      - AWSMachine/web:
          cloudInit.insecureSkipSecretsManager: [true, {AWSMachine.web.status.kedge.warnings: "!content from Secrets"}]
      - with: {NodeadmConfig/web: {preNodeadmCommands: [echo late]}}
        shows: {NodeadmConfig.web.status.kedge.warnings: ~the edit of spec.preNodeadmCommands has no effect}
      # User data that fits only when it is compressed
      - with:
          NodeadmConfig/web:
            mounts: &large
              - &row [&cell /0123456789/0123456789/0123456789/0123456789/0123456789/0123456789/0123456789/0123456789/0123456789/0123456789/0123456789,
                      *cell, *cell, *cell, *cell, *cell, *cell, *cell, *cell, *cell, *cell, *cell, *cell, *cell, *cell, *cell]
              - *row
              - *row
              - *row
              - *row
              - *row
              - *row
              - *row
              - *row
          AWSMachine/web: {uncompressedUserData: true}
        replace: [Machine]
        for: 1
      - for: 5
        AWSMachine/web:
          uncompressedUserData: [false, {lately.RunInstances.UserData: ~H4sI}]

  instance-template-user-data:
    long: true
    casts: [eks, templates, deployment, secrets]
    prepare: *prepare
    steps:
      - for: 5
        with:
          NodeadmConfigTemplate/web: {template.spec.mounts: *large}
          AWSMachineTemplate/web: {template.spec.uncompressedUserData: true}
        AWSMachineTemplate/web:
          template.spec.uncompressedUserData: [false, {lately.RunInstances.UserData: ~H4sI}]
      - with: {EKSConfigTemplate/web: {template: {}}, MachineDeployment/web: {template.spec.bootstrap.configRef.kind: EKSConfigTemplate}}
      - EKSConfigTemplate/web: {template.spec: {use: [cloud-init, eks-config]}}

  machine:
    casts: [eks, second-eks, machine]
    prepare: *prepare
    with:
      AWSManagedControlPlane/tern: {network.subnets.2.id: subnet-inner}
      AWSMachine/web: {subnet: {filters: [{name: state, values: [available]}]}}
      EKSConfig/other: {preBootstrapCommands: [echo other]}
      Secret/script: {stringData: {value: "#!/bin/sh\n/etc/eks/bootstrap.sh tern # ours"}}
    steps:
      - Machine/web:
          taints.0.key: [tier, inside.nodes.*.spec.taints.key]
          taints.0.value: [web, inside.nodes.*.spec.taints.value]
          taints.0.effect: [PreferNoSchedule, inside.nodes.*.spec.taints.effect]
          taints.0.propagation: [Always, given]
      - for: 1
        Machine/web:
          taints.1: [{key: late, effect: PreferNoSchedule, propagation: OnInitialization}, given]
          taints.1.propagation: [Always, {inside.nodes.*.spec.taints.key: late}]
          minReadySeconds: [86400, {Machine.web.status.conditions: {type: Available, status: "False"}}]
      - for: 1
        do: [{mark: [Machine, Audited, "False"]}]
        Machine/web:
          minReadySeconds: [0, given]
          readinessGates: [[{conditionType: Audited}], given]
          readinessGates.0.polarity: [Negative, {Machine.web.status.conditions: {type: Ready, status: "True"}}]
      - for: 1
        Machine/web:
          readinessGates.0.conditionType: [NodeReady, {Machine.web.status.conditions: {type: Ready, status: "False"}}]
      - fresh: true
        replace: [Machine]
        Machine/web:
          bootstrap.configRef.kind: [EKSConfig, {boot.runcmd: ~bootstrap.sh}, fixed]
          bootstrap.configRef.name: [other, {boot.runcmd: echo other}, fixed]
          failureDomain: [eu-west-1b, Machine.web.status.failureDomain, fixed]
          providerID: ["aws:///eu-west-1a/i-0", fixed]
          version: [v1.31.0, {inside.nodes.*.status.nodeInfo.kubeletVersion: ~v1.31}, fixed]
      - replace: [Machine]
        Machine/web:
          bootstrap: [{}, given]
          bootstrap.dataSecretName: [script, {boot.text: "~tern # ours"}, fixed]
          clusterName: [skua, fixed]
          infrastructureRef.name: [other, fixed]

  machine-deletion:
    casts: [eks, machine]
    prepare: *prepare
    steps:
      - for: 10
        do: [pin, attach, {delete: Machine}]
        Machine/web:
          deletion.nodeDrainTimeoutSeconds: [60, {Machine.web.status.kedge.waits.message: ~volumes to detach}]
      - for: 10
        do: [{fault: {effect: errorBefore, service: kubernetes}}]
        Machine/web:
          deletion.nodeDeletionTimeoutSeconds: [0, given]
          deletion.nodeVolumeDetachTimeoutSeconds: [60, {lately.TerminateInstances.#: 1}]
      - for: 10
        Machine/web:
          deletion.nodeDeletionTimeoutSeconds: [60, {Machine: null}]
