//! `OpenIDConnectProvider`.

use kedge_api::ack::iam::{OidcProviderSpec, OidcProviderStatus};
use kedge_plan::resources::iam::OidcProvider;
use kedge_plan::resources::iam::oidc_provider::WantedProvider;
use kedge_plan::{Code, Field, Pending, ResourceId};

use super::{described_tags, tags};
use crate::ack::lowering::{Lowering, agreed, arn, unless_empty};
use crate::ack::{AckKind, adoption};

impl AckKind for OidcProviderSpec {
    type Resource = OidcProvider;
    const NAME: &str = "spec.url";

    fn id(&self, cx: &Lowering) -> Pending<ResourceId> {
        let Some(adopted) = adoption::field(cx.object, "arn") else {
            return Ok(OidcProvider::id(cx.scope, &cx.name(&self.url, "url")?));
        };
        let id = OidcProvider::named_by(&arn(&adopted)?).ok_or_else(|| {
            Code::InvalidSpec.because(format!("{adopted} is not the ARN of an OIDC provider"))
        })?;
        if OidcProvider::id(&id.scope, &self.url) != id {
            agreed("url", &self.url, Some(&OidcProvider::url(&id)))?;
        }
        Ok(id)
    }

    fn wanted(&self, _: &Lowering) -> Pending<WantedProvider> {
        let audiences = self.client_ids.clone().map(FromIterator::from_iter);
        let thumbprints = self.thumbprints.iter().flatten().map(|it| it.to_ascii_lowercase());
        Ok(WantedProvider {
            audiences: Field::new("spec.clientIDs", audiences),
            thumbprints: Field::new("spec.thumbprints", unless_empty(thumbprints.collect())),
            tags: tags(&self.tags),
        })
    }

    fn status(_: &OidcProvider) -> OidcProviderStatus {
        OidcProviderStatus {}
    }

    fn describe(id: &ResourceId, provider: &OidcProvider) -> Self {
        Self {
            url: OidcProvider::url(id),
            client_ids: unless_empty(provider.audiences.iter().cloned().collect()),
            tags: described_tags(&provider.tags),
            thumbprints: unless_empty(provider.thumbprints.iter().cloned().collect()),
        }
    }
}
