//! When the credentials in a Secret expire, which is all that is kept of its values.

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use jiff::{SignedDuration, Timestamp};
use kedge_api::{GroupKind, Object};
use serde_json::Value;

use super::support::{items, text};

/// Kedge writes this on the kubeconfigs that it renews, too.
const TOKEN: &str = "kedge/token-expires";
const CLIENT: &str = "kedge/client-certificate-expires";
const CERTIFICATE: &str = "kedge/certificate-expires";

/// EKS accepts a token for this long after it was signed, whatever its URL says.
const EKS_TOKEN_LASTS: SignedDuration = SignedDuration::from_mins(15);

/// When each credential in a Secret expires.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Expiry {
    /// The token of a kubeconfig.
    pub token: Option<Timestamp>,
    /// The client certificate of a kubeconfig.
    pub client: Option<Timestamp>,
    /// The certificate in `tls.crt`.
    pub certificate: Option<Timestamp>,
}

impl Expiry {
    /// Reads a Secret, whole or redacted.
    pub fn of(secret: &Object) -> Self {
        let noted = |name| secret.annotation(name)?.parse().ok();
        let config =
            value(secret, "value").filter(|_| secret.metadata.name.ends_with("kubeconfig"));
        let config: Value =
            config.and_then(|it| serde_saphyr::from_str(&it).ok()).unwrap_or_default();
        let user = current_user(&config);
        let token = token_expiry(text(user, "/token"))
            .or_else(|| token_expiry(&value(secret, "token-file")?));
        let client = decode(text(user, "/client-certificate-data"));
        let ends = |pem: Option<String>| kedge_pki::expiry(&pem?).ok();
        Self {
            token: token.or_else(|| noted(TOKEN)),
            client: ends(client).or_else(|| noted(CLIENT)),
            certificate: ends(value(secret, "tls.crt")).or_else(|| noted(CERTIFICATE)),
        }
    }
}

/// Removes the values of a Secret, and notes in annotations when its credentials expire. Any other
/// object is left as it is.
pub fn redact(secret: &mut Object) {
    if !secret.key().is(GroupKind::SECRET) {
        return;
    }
    let expiry = Expiry::of(secret);
    let notes = [(TOKEN, expiry.token), (CLIENT, expiry.client), (CERTIFICATE, expiry.certificate)];
    // kubectl is not the only tool that keeps a copy of the values in an annotation.
    secret.metadata.annotations = notes
        .into_iter()
        .filter_map(|(name, time)| Some((name.to_owned(), time?.to_string())))
        .collect();
    secret.body.retain(|field, value| field == "type" && value.is_string());
}

fn value(secret: &Object, key: &str) -> Option<String> {
    let field = |name: &str| secret.body.get(name)?.get(key)?.as_str();
    field("stringData").map(str::to_owned).or_else(|| decode(field("data")?))
}

fn decode(encoded: &str) -> Option<String> {
    let joined: String = encoded.split_whitespace().collect();
    String::from_utf8(BASE64_STANDARD.decode(joined).ok()?).ok()
}

/// The user of the current context, or else the first.
fn current_user(config: &Value) -> &Value {
    let named = |list, name: &str| items(config, list).iter().find(|it| text(it, "/name") == name);
    let context = named("/contexts", text(config, "/current-context"));
    let user = context.and_then(|it| named("/users", text(it, "/context/user")));
    user.or(items(config, "/users").first()).map_or(&Value::Null, |it| &it["user"])
}

/// Of an EKS token or a JWT. Other tokens do not say.
fn token_expiry(token: &str) -> Option<Timestamp> {
    let payload = token.trim().split('.').nth(1)?.trim_end_matches('=');
    let payload = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(payload).ok()?).ok()?;
    if token.trim().starts_with("k8s-aws-v1.") {
        let signed = payload.split(['?', '&']).find_map(|it| it.strip_prefix("X-Amz-Date="))?;
        return signed.parse::<Timestamp>().ok()?.checked_add(EKS_TOKEN_LASTS).ok();
    }
    Timestamp::from_second(serde_json::from_str::<Value>(&payload).ok()?["exp"].as_i64()?).ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::testing::{certificate, now, secret};
    use super::*;

    #[test]
    fn a_redacted_secret_keeps_its_expiry_and_none_of_its_values() {
        let claims = BASE64_URL_SAFE_NO_PAD.encode(r#"{"exp": 1800000000}"#);
        let config = json!({
            "current-context": "main",
            "contexts": [{"name": "main", "context": {"user": "admin"}}],
            "users": [{"name": "other", "user": {}}, {"name": "admin", "user": {
                "token": format!("hunter2.{claims}.hunter2"),
                "client-certificate-data": BASE64_STANDARD.encode(certificate(3)),
            }}],
        });
        let mut secret = secret("auk-kubeconfig", "value", &config.to_string());
        secret.body.insert("stringData".into(), json!({"tls.crt": certificate(9), "a": "hunter2"}));
        secret.body.insert("type".into(), json!({"misplaced": "hunter2"}));
        secret.metadata.annotations.insert("example.com/original".into(), "hunter2".into());
        let days = |days: i64| Some(now() + SignedDuration::from_hours(24 * days));
        let token = Timestamp::from_second(1_800_000_000).ok();
        for _ in 0..3 {
            assert_eq!(
                Expiry::of(&secret),
                Expiry { token, client: days(3), certificate: days(9) }
            );
            redact(&mut secret);
            assert!(secret.body.is_empty() && !format!("{secret:?}").contains("hunter2"));
        }
    }
}
