//! What only a kubeadm cluster has: a first sign of life, and tokens to join with.

use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use kedge_plan::driver::{ApiServer, Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::kubeadm::{JoinToken, Pulse, TokenAction, TokenText};
use kedge_plan::{Access, Fault, ResourceId, owner};
use serde_json::{Value, json};

use crate::Workload;
use crate::api::changed;

const CONFIGURATION: &str = "/api/v1/namespaces/kube-system/configmaps/kubeadm-config";
const SECRETS: &str = "/api/v1/namespaces/kube-system/secrets";

#[async_trait]
impl Observer<Pulse> for Workload {
    /// An API server that is starting may refuse in any way, and none of them is a fault yet.
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<Pulse> {
        let Some(cluster) = id.parent() else { return Ok(None) };
        let server = ApiServer { url: id.name.clone(), authority: String::new() };
        let found = self.api_at(access, cluster, server).get(CONFIGURATION).await;
        Ok(found.ok().flatten().map(|_| Pulse))
    }
}

fn path(id: &ResourceId) -> String {
    format!("{SECRETS}/bootstrap-token-{}", id.name)
}

fn expiration(end: Timestamp) -> String {
    BASE64_STANDARD.encode(format!("{end:.0}"))
}

fn secret(token: &TokenText, owner: &str, end: Timestamp) -> Value {
    let encoded = |text: &str| BASE64_STANDARD.encode(text);
    json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {
            "name": format!("bootstrap-token-{}", token.id),
            "namespace": "kube-system",
            "annotations": {owner::TAG: owner},
        },
        "type": "bootstrap.kubernetes.io/token",
        "data": {
            "token-id": encoded(&token.id),
            "token-secret": encoded(&token.secret),
            "expiration": expiration(end),
            "usage-bootstrap-authentication": encoded("true"),
            "usage-bootstrap-signing": encoded("true"),
            "auth-extra-groups": encoded("system:bootstrappers:kubeadm:default-node-token"),
        },
    })
}

fn read(secret: &Value) -> JoinToken {
    let expires = secret["data"]["expiration"]
        .as_str()
        .and_then(|it| String::from_utf8(BASE64_STANDARD.decode(it).ok()?).ok()?.parse().ok());
    let owner = secret["metadata"]["annotations"][owner::TAG].as_str().map(Into::into);
    JoinToken { owner, expires }
}

#[async_trait]
impl Observer<JoinToken> for Workload {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<JoinToken> {
        let Some(api) = self.api(access, id).await? else { return Ok(None) };
        Ok(api.get(&path(id)).await?.as_ref().map(read))
    }
}

#[async_trait]
impl Driver<JoinToken> for Workload {
    async fn execute(&self, order: Order<'_>, action: &TokenAction) -> Result<Receipt, Fault> {
        let (api, path) = (self.api_for(order).await?, path(order.id));
        let found = async || api.get(&path).await?.ok_or_else(|| changed("the token has gone"));
        let secret = match action {
            TokenAction::Create(token, owner, end) => secret(token, owner, *end),
            TokenAction::Adopt(owner) => {
                let mut secret = found().await?;
                secret["metadata"]["annotations"][owner::TAG] = owner.as_str().into();
                secret
            }
            TokenAction::Prolong(end) => {
                let mut secret = found().await?;
                secret["data"]["expiration"] = expiration(*end).into();
                secret
            }
            TokenAction::Delete => return api.delete(&path).await.map(|()| Receipt::Done),
        };
        api.store(SECRETS, &secret).await.map(|()| Receipt::Done)
    }
}
