scenarios:
  control-plane:
    casts: [eks]
    prepare:
      - declare:
          - {kind: key, arn: &key "arn:aws:kms:eu-west-1:123456789012:key/one"}
          - {kind: role, arn: &staff "arn:aws:iam::123456789012:role/staff"}
          - {kind: role, arn: &nodes "arn:aws:iam::123456789012:role/nodes"}
    steps:
      - AWSManagedControlPlane/tern:
          .: {use: [role-in-place, role-policies]}
          accessConfig.authenticationMode: [api_and_config_map, {aws.clusters.tern.accessConfig.authenticationMode: API_AND_CONFIG_MAP}]
          accessEntries:
            - - principalARN: *staff
                username: staff
                kubernetesGroups: [readers]
                accessPolicies:
                  - policyARN: arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy
                    accessScope: {type: namespace, namespaces: [shop]}
              - {principalARN: *nodes, type: ec2_linux}
            - aws.access_entries.*:
                principalArn: *staff
                username: staff
                kubernetesGroups: [readers]
                accessPolicies: [~AmazonEKSViewPolicy, {"*": {type: namespace, namespaces: [shop]}}]
              aws.access_entries.*.type: EC2_LINUX
          additionalTags: [{team: a}, aws.clusters.tern.tags]
          addons.0.name: [eks-pod-identity-agent, {aws.addons: ~eks-pod-identity-agent}]
          addons.0.version: [v1.3.4-eksbuild.1, aws.addons.*.addonVersion]
          addons.0.configuration: ['{"a": 1}', aws.addons.*.configurationValues]
          addons.0.conflictResolution: [none, {calls.CreateAddon.resolveConflicts: NONE}]
          addons.0.serviceAccountRoleARN: [*staff, aws.addons.*.serviceAccountRoleArn]
          associateOIDCProvider: [true, {aws.oidc_providers.*.clientIDs: sts.amazonaws.com}]
          encryptionConfig:
            - {provider: *key, resources: [secrets]}
            - aws.clusters.tern.encryptionConfig: {provider.keyArn: *key, resources: [secrets]}
          endpointAccess.private: [true, aws.clusters.tern.resourcesVpcConfig.endpointPrivateAccess]
          endpointAccess.publicCIDRs: [[192.0.2.0/24], aws.clusters.tern.resourcesVpcConfig.publicAccessCidrs]
          iamAuthenticatorConfig.mapRoles:
            - [{rolearn: "arn:aws:iam::123456789012:role/guests", username: guest, groups: [guests]}]
            - inside.configmaps.aws-auth.data.mapRoles
          iamAuthenticatorConfig.mapUsers:
            - [{userarn: "arn:aws:iam::123456789012:user/ada", username: ada, groups: [staff]}]
            - inside.configmaps.aws-auth.data.mapUsers
          kubeProxy.disable: [true, {inside.daemonsets.kube-proxy: null}]
          logging.apiServer: [true, {aws.clusters.tern.logging.clusterLogging: {enabled: true, types: api}}]
          logging.audit: [true, {aws.clusters.tern.logging.clusterLogging: {enabled: true, types: audit}}]
          logging.authenticator: [true, {aws.clusters.tern.logging.clusterLogging: {enabled: true, types: authenticator}}]
          logging.controllerManager: [true, {aws.clusters.tern.logging.clusterLogging: {enabled: true, types: controllerManager}}]
          logging.scheduler: [true, {aws.clusters.tern.logging.clusterLogging: {enabled: true, types: scheduler}}]
          oidcIdentityProviderConfig:
            - &provider
              {identityProviderConfigName: staff, issuerUrl: "https://login.example.com", clientId: kubernetes, tags: {tier: b},
               groupsClaim: teams, groupsPrefix: "team:", usernameClaim: mail, usernamePrefix: "sso:", requiredClaims: {org: ours}}
            - calls.AssociateIdentityProviderConfig.oidc.identityProviderConfigName: staff
              aws.identity_providers.*: {<<: *provider, identityProviderConfigName: ~staff}
          tokenMethod: [aws-cli, {Secret.tern-user-kubeconfig.data.value: ~get-token}]
          upgradePolicy: [standard, {aws.clusters.tern.upgradePolicy.supportType: STANDARD}]
          version: [v1.33.0, {aws.clusters.tern.version: "1.33"}]
          vpcCni.env:
            - - {name: PLAIN, value: text}
              - {name: MAP, valueFrom: {configMapKeyRef: {name: settings, key: a, optional: true}}}
              - {name: SECRET, valueFrom: {secretKeyRef: {name: keys, key: b, optional: true}}}
              - {name: FIELD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
              - {name: FILE, valueFrom: {fileKeyRef: {volumeName: env, path: all, key: c, optional: true}}}
              - {name: LIMIT, valueFrom: {resourceFieldRef: {containerName: main, resource: limits.cpu, divisor: 1m}}}
            - inside.daemonsets.aws-node.spec.template.spec.containers.env
      - with: {AWSManagedControlPlane/tern: {addons: [{name: kube-proxy, version: v1.33.3-eksbuild.4}], kubeProxy: null}}
        shows: {calls.DeleteAddon.preserve: false}
      - AWSManagedControlPlane/tern:
          addons.0.preserveOnDelete: [true, calls.DeleteAddon.preserve]
        then: {AWSManagedControlPlane/tern: {addons: null}}
      - with: {AWSManagedControlPlane/tern: {vpcCni: null}}
        AWSManagedControlPlane/tern:
          endpointAccess.public: [false, aws.clusters.tern.resourcesVpcConfig.endpointPublicAccess]
          vpcCni.disable: [true, {inside.daemonsets.aws-node: null}]
          controlPlaneEndpoint: [&elsewhere {host: api.example.com, port: 8443}, warns]
        AWSManagedCluster/tern:
          controlPlaneEndpoint: [*elsewhere, warns]

  control-plane-fixed:
    long: true
    casts: [eks]
    prepare:
      - declare:
          - {kind: role, arn: *staff}
    with: {AWSManagedControlPlane/tern: {accessConfig.authenticationMode: api}}
    steps:
      - replace: ["*"]
        AWSManagedControlPlane/tern:
          .: {use: [role]}
          accessConfig.bootstrapClusterCreatorAdminPermissions:
            [false, aws.clusters.*.accessConfig.bootstrapClusterCreatorAdminPermissions, fixed]
          bootstrapSelfManagedAddons: [false, aws.clusters.*.bootstrapSelfManagedAddons, fixed]
      - fresh: true
        replace: ["*"]
      - replace: ["*"]
        AWSManagedControlPlane/tern:
          eksClusterName: [skua, {aws.clusters.skua.status: ACTIVE}, fixed]
          roleName: [staff, {aws.clusters.*.roleArn: *staff}, fixed]
      - with: {AWSManagedControlPlane/tern: {network: null}}
        replace: ["*"]
        AWSManagedControlPlane/tern:
          region: [eu-north-1, {world.*.eu-north-1.clusters.skua.status: ACTIVE}, ~cannot move to eu-north-1]
      - for: 1
        AWSManagedControlPlane/tern:
          partition: [aws-cn, {AWSManagedControlPlane.tern.status.kedge.waits.message: ~in the partition aws-cn}]

  cluster:
    casts: [eks]
    with: {Cluster/tern: {availabilityGates: [{conditionType: Audited}]}}
    steps:
      - for: 1
        do: [{mark: [Cluster, Audited, "False"]}]
        Cluster/tern:
          availabilityGates.0.polarity: [Negative, {Cluster.tern.status.conditions: {type: Available, status: "True"}}]
      - for: 1
        Cluster/tern:
          availabilityGates.0.conditionType: [ControlPlaneAvailable, {Cluster.tern.status.conditions: {type: Available, status: "False"}}]
      - for: 10
        with: {Cluster/tern: {paused: true}, AWSManagedControlPlane/tern: {additionalTags: {team: a}}}
        Cluster/tern:
          paused: [false, {aws.clusters.tern.tags.team: a}]

  cluster-references:
    casts: [eks]
    steps:
      - for: 20
        with:
          Cluster/skua:
            controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: AWSManagedControlPlane, name: none}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSManagedCluster, name: none}
          AWSManagedCluster/skua: {}
          AWSManagedControlPlane/skua: {eksClusterName: skua, region: eu-west-1, network.vpc.id: vpc-00000000000000000}
        Cluster/skua:
          controlPlaneRef.name: [skua, {aws.clusters.skua.status: ACTIVE}]
          infrastructureRef.name: [skua, {AWSManagedCluster.skua.spec.controlPlaneEndpoint.port: 443}]
