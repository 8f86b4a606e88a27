//! The text of a kubeconfig.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::driver::ApiServer;

/// The key of the whole kubeconfig.
pub const VALUE: &str = "value";

/// The key of the token alone.
pub const TOKEN_FILE: &str = "token-file";

/// The key of a kubeconfig that reads [`TOKEN_FILE`], and so follows a mounted Secret.
const RELATIVE: &str = "relative";

/// How the user of a kubeconfig signs in.
#[derive(Clone, Debug, PartialEq)]
pub enum SignIn {
    /// With a token of Kedge's.
    Token,
    /// With the token that a command, with these arguments, prints.
    Command(String, Vec<String>),
}

/// The files of a Secret, by key.
pub(super) fn files(
    cluster: &str,
    server: &ApiServer,
    sign_in: &SignIn,
    token: &str,
) -> BTreeMap<&'static str, String> {
    let file = |user, credentials: String| {
        file(cluster, &server.url, &server.authority, user, &credentials)
    };
    match sign_in {
        SignIn::Token => BTreeMap::from([
            (VALUE, file("capi-admin", format!("token: {token}"))),
            (RELATIVE, file("capi-admin", format!("tokenFile: ./{TOKEN_FILE}"))),
            (TOKEN_FILE, token.into()),
        ]),
        SignIn::Command(command, arguments) => {
            let exec = [
                "exec:".into(),
                "apiVersion: client.authentication.k8s.io/v1beta1".into(),
                format!("command: {}", quoted(command)),
                format!("args: {}", Value::from(arguments.as_slice())),
            ];
            BTreeMap::from([(VALUE, file("user", exec.join("\n      ")))])
        }
    }
}

/// A kubeconfig. It is written out here, since any other spelling in a later release would rewrite every Secret.
pub fn file(cluster: &str, url: &str, authority: &str, user: &str, credentials: &str) -> String {
    let context = quoted(&format!("{cluster}-{user}@{cluster}"));
    let (user, cluster) = (quoted(&format!("{cluster}-{user}")), quoted(cluster));
    let (url, authority) = (quoted(url), quoted(authority));
    format!(
        "\
apiVersion: v1
kind: Config
clusters:
- name: {cluster}
  cluster:
    server: {url}
    certificate-authority-data: {authority}
contexts:
- name: {context}
  context:
    cluster: {cluster}
    user: {user}
current-context: {context}
users:
- name: {user}
  user:
    {credentials}
"
    )
}

fn quoted(text: &str) -> Value {
    text.into()
}
