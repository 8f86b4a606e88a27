table: capabilities
unreported:
  - health.issues.code
  - health.issues.message
cases:
  - resource: one/deploy
    spec:
      name: deploy
      clusterName: one
      type: ARGOCD
      deletePropagationPolicy: RETAIN
      roleARN: &one "arn:aws:iam::123456789012:role/one"
      configuration:
        argoCD:
          namespace: gitops
          awsIDC: {idcInstanceARN: "arn:aws:sso:::instance/ssoins-1", idcRegion: eu-west-1}
          networkAccess: {vpceIDs: [vpce-1]}
          rbacRoleMappings:
            - &admins {role: ADMIN, identities: [{id: g-1, type: SSO_GROUP}, {id: g-2, type: SSO_GROUP}]}
            - &viewers {role: VIEWER, identities: [{id: g-3, type: SSO_GROUP}]}
      tags: {team: a}
    arrives:
      type: ARGOCD
      roleArn: *one
      configuration:
        argoCd:
          namespace: gitops
          awsIdc: {idcInstanceArn: "arn:aws:sso:::instance/ssoins-1", idcRegion: eu-west-1}
          networkAccess: {vpceIds: [vpce-1]}
          rbacRoleMappings: [*admins, *viewers]
      tags: {team: a}
    sent: {deletePropagationPolicy: RETAIN}
    adopt: {clusterName: one, name: deploy}
    edits:
      - set: {roleARN: &two "arn:aws:iam::123456789012:role/two"}
        arrives: {roleArn: *two}
      - set: {configuration: {argoCD: {rbacRoleMappings: [*viewers, *admins]}}}
      - set:
          configuration:
            argoCD:
              rbacRoleMappings:
                - &fewer {role: ADMIN, identities: [{id: g-2, type: SSO_GROUP}]}
                - &editors {role: EDITOR, identities: [{id: u-1, type: SSO_USER}]}
        arrives: {configuration: {argoCd: {rbacRoleMappings: [*fewer, *editors]}}}
      - set: {configuration: {argoCD: {networkAccess: {vpceIDs: [vpce-2]}}}}
        arrives: {configuration: {argoCd: {networkAccess: {vpceIds: [vpce-2]}}}}
      # Only an empty list opens the server to the internet.
      - set: {configuration: {argoCD: {networkAccess: null}}}
      - set: {configuration: {argoCD: {networkAccess: {vpceIDs: []}}}}
        arrives: {configuration: {argoCd: {networkAccess: {vpceIds: []}}}}
      - set: {tags: {team: null, tier: b}}
        arrives: {tags: {team: null, tier: b}}
      - set: {configuration: {argoCD: {namespace: other}}}
        immutable: spec.configuration.argoCD.namespace
      - set: {configuration: {argoCD: {awsIDC: {idcInstanceARN: "arn:aws:sso:::instance/ssoins-2"}}}}
        immutable: spec.configuration.argoCD.awsIDC.idcInstanceARN
      - set: {configuration: {argoCD: {awsIDC: {idcRegion: us-east-1}}}}
        immutable: spec.configuration.argoCD.awsIDC.idcRegion
      - {set: {type: KRO, configuration: null}, immutable: spec.type}
      - {set: {deletePropagationPolicy: Retain}, invalid: spec.deletePropagationPolicy}
      - {set: {name: other}, immutable: spec.name}
      - {set: {clusterName: two}, immutable: spec.clusterName}

  - resource: one/cloud
    spec:
      name: cloud
      clusterRef: &here {from: {name: one, namespace: fleet}}
      type: ACK
      deletePropagationPolicy: RETAIN
      roleRef: *here
    arrives: {type: ACK, roleArn: *one, configuration: null}
    adopt: {clusterName: one, name: cloud}
    filled: {clusterRef: null, clusterName: one, roleRef: null, roleARN: *one, configuration: null}
    edits:
      - set: {roleRef: &there {from: {name: two, namespace: elsewhere}}}
        arrives: {roleArn: *two}
      - {set: {clusterRef: *there}, immutable: spec.clusterRef}
