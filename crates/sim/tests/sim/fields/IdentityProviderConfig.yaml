table: identity_providers
unreported: []
cases:
  - resource: one/staff
    spec:
      clusterName: one
      oidc:
        identityProviderConfigName: staff
        issuerURL: https://login.example.com
        clientID: kubernetes
        usernameClaim: email
        usernamePrefix: "staff:"
        groupsClaim: teams
        groupsPrefix: "team:"
        requiredClaims: {tenant: shop}
      tags: {team: a}
    arrives:
      status: ACTIVE
      issuerUrl: https://login.example.com
      clientId: kubernetes
      usernameClaim: email
      usernamePrefix: "staff:"
      groupsClaim: teams
      groupsPrefix: "team:"
      requiredClaims: {tenant: shop}
      tags: {team: a}
    adopt: {clusterName: one, identityProviderConfigName: staff}
    edits:
      - set: {tags: {team: null, tier: b}}
        arrives: {tags: {team: null, tier: b}}
      - {set: {oidc: {issuerURL: "https://id.example.com"}}, immutable: spec.oidc.issuerURL}
      - {set: {oidc: {clientID: other}}, immutable: spec.oidc.clientID}
      - {set: {oidc: {usernameClaim: name}}, immutable: spec.oidc.usernameClaim}
      - {set: {oidc: {usernamePrefix: "-"}}, immutable: spec.oidc.usernamePrefix}
      - {set: {oidc: {groupsClaim: roles}}, immutable: spec.oidc.groupsClaim}
      - {set: {oidc: {groupsPrefix: "role:"}}, immutable: spec.oidc.groupsPrefix}
      - {set: {oidc: {requiredClaims: {tenant: bank}}}, immutable: spec.oidc.requiredClaims}
      - set: {oidc: {identityProviderConfigName: guests}}
        immutable: spec.oidc.identityProviderConfigName
      - {set: {clusterName: two}, immutable: spec.clusterName}

  - resource: one/staff
    spec:
      clusterRef: {from: {name: one, namespace: fleet}}
      oidc: {identityProviderConfigName: staff, issuerURL: "https://login.example.com", clientID: kubernetes}
    arrives: {usernameClaim: null}
    adopt: {clusterName: one, identityProviderConfigName: staff}
    filled: {clusterRef: null, clusterName: one}
    edits:
      # These are what EKS takes the missing fields to mean.
      - set: {oidc: {usernameClaim: sub, requiredClaims: {}}}
      - set: {clusterRef: {from: {name: two, namespace: elsewhere}}}
        immutable: spec.clusterRef
