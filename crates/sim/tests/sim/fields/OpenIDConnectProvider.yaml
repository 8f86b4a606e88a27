table: oidc_providers
unreported: []
cases:
  - resource: issuer.example.com/id/7F3A
    spec:
      url: https://issuer.example.com/id/7F3A
      clientIDs: [app, sts.amazonaws.com]
      thumbprints: [&first aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa]
      tags: [{key: team, value: a}]
    arrives: {clientIDs: [app, sts.amazonaws.com], thumbprints: [*first], tags: {team: a}}
    adopt: {arn: "arn:aws:iam::123456789012:oidc-provider/issuer.example.com/id/7F3A"}
    edits:
      - set: {clientIDs: [web, app]}
        arrives: {clientIDs: [app, web]}
      - set: {thumbprints: [BBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBB, *first]}
        arrives: {thumbprints: &both [*first, bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb]}
      - set: {tags: [{key: tier, value: b}]}
        arrives: {tags: {team: null, tier: b}}
      - {set: {url: "https://other.example.com"}, immutable: spec.url}
      - {set: {url: "http://issuer.example.com/id/7F3A"}, invalid: spec.url}
      - {set: {url: issuer.example.com/id/7F3A}}
      - set: {clientIDs: null, thumbprints: null}
        arrives: {clientIDs: [], thumbprints: *both}

  # IAM finds a thumbprint by itself.
  - resource: issuer.example.com/
    spec: {url: "https://issuer.example.com/"}
    arrives: {clientIDs: []}
    sent: {ThumbprintList: null}
    adopt: {arn: "arn:aws:iam::123456789012:oidc-provider/issuer.example.com/"}
    edits:
      - {set: {thumbprints: []}}
