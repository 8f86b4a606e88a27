//! What a node runs when it first boots, made from a bootstrap config.
//!
//! It carries all that the node needs to join, so that the node never has to ask EKS.

mod cloud_config;
mod encoding;
mod nodeadm;
mod packing;
mod script;
pub(super) mod taints;
#[cfg(test)]
mod tests;
mod traces;

use std::cell::RefCell;
use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use kedge_api::capi::{EksConfigSpec, File, NodeadmConfigSpec, SecretKey, User};
use kedge_api::{GroupKind, Object, Spec};
use kedge_plan::resources::child::Child;
use kedge_plan::resources::ec2::launch_template::UserData;
use kedge_plan::resources::eks::Cluster;
use kedge_plan::{Code, Pending, View};
use serde::Serialize;
use serde_json::{Value, json};

pub(super) use self::cloud_config::CloudConfig;
pub(super) use self::encoding::{shell_word, yaml};
pub(super) use self::packing::Packing;
use crate::spec::{checked, spec_of};

/// How a node joins.
#[derive(Clone, PartialEq)]
pub(super) enum Bootstrap {
    /// By Amazon Linux 2's `bootstrap.sh`.
    Script(Box<EksConfigSpec>),
    /// By Amazon Linux 2023's `nodeadm`.
    Nodeadm(Box<NodeadmConfigSpec>),
    /// By the user's own data, in the Secret of this name.
    Secret(String),
}

/// A config may hold passwords and keys.
impl fmt::Debug for Bootstrap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Bootstrap")
    }
}

/// The cluster that a node joins. It goes into the digest of the inputs, so its serialised form is
/// a stored format.
#[derive(Serialize)]
pub(super) struct Destination<'a> {
    name: &'a str,
    endpoint: &'a str,
    certificate_authority: &'a str,
    service_cidr: &'a str,
}

/// Gives the value of a key of a Secret.
pub(super) type Secrets<'a> = &'a dyn Fn(&SecretKey) -> Pending<Vec<u8>>;

impl<'a> Destination<'a> {
    /// The cluster of this name, once EKS has said where it is.
    pub fn of(name: &'a str, cluster: &'a Cluster) -> Pending<Self> {
        let said = |value: &'a Option<String>, what: &str| {
            let message = || format!("waiting for EKS to report the {what} of {name}");
            value.as_deref().ok_or_else(|| Code::Settling.because(message()))
        };
        let outputs = &cluster.outputs;
        Ok(Self {
            name,
            endpoint: said(&outputs.endpoint, "endpoint")?,
            certificate_authority: said(&outputs.certificate_authority, "certificate authority")?,
            service_cidr: said(&outputs.service_cidr, "range of Services")?,
        })
    }
}

impl Bootstrap {
    /// What an EKSConfig or a NodeadmConfig says.
    pub fn of(config: &Object) -> Pending<Self> {
        checked(config)?;
        match config.key() {
            key if key.is(EksConfigSpec::KIND) => Ok(Self::Script(Box::new(spec_of(config)?))),
            key if key.is(NodeadmConfigSpec::KIND) => Ok(Self::Nodeadm(Box::new(spec_of(config)?))),
            key => Err(Code::InvalidSpec.because(format!("{key} is no config for EKS's nodes"))),
        }
    }

    /// Whether it asks for nothing beyond joining.
    pub fn is_plain(&self) -> bool {
        match self {
            Self::Script(config) => essence(config) == json!({}),
            Self::Nodeadm(config) => essence(config) == json!({}),
            Self::Secret(_) => false,
        }
    }

    /// The same config, with what it takes from Secrets written out.
    pub fn resolved(&self, secrets: Secrets) -> Pending<Self> {
        let mut resolved = self.clone();
        let (files, users) = match &mut resolved {
            Self::Script(config) => (&mut config.files, &mut config.users),
            Self::Nodeadm(config) => (&mut config.files, &mut config.users),
            Self::Secret(_) => return Ok(resolved),
        };
        fill_in(files, users, secrets)?;
        Ok(resolved)
    }

    /// The user data of a managed node group.
    pub fn user_data(&self, to: &Destination, secrets: Secrets) -> Pending<UserData> {
        self.packed(to, secrets, Packing::Impossible)
    }

    /// The user data. Whether it is compressed does not change the digest of its inputs.
    pub fn packed(
        &self,
        to: &Destination,
        secrets: Secrets,
        packing: Packing,
    ) -> Pending<UserData> {
        let resolved = self.resolved(secrets)?;
        let (bytes, inputs) = match &resolved {
            Self::Script(config) => {
                let inputs = json!({"cluster": to, "script": essence(config)});
                (script::render(config, to)?.into_bytes(), inputs)
            }
            Self::Nodeadm(config) => {
                let inputs = json!({"cluster": to, "nodeadm": essence(config)});
                (nodeadm::render(config, to).into_bytes(), inputs)
            }
            Self::Secret(name) => {
                let bytes = secrets(&whole(name))?;
                let inputs = json!({"data": BASE64_STANDARD.encode(&bytes)});
                (bytes, inputs)
            }
        };
        let traces = traces::of(&resolved, &bytes);
        Ok(UserData::new(packing.fit(bytes, resolved.largest_file())?, &inputs).traced(traces))
    }

    /// The texts that it takes from Secrets, which no message may quote. A node decodes a file
    /// that is in Base64.
    pub fn secret_values(&self, secrets: Secrets) -> Pending<Vec<String>> {
        let values = RefCell::new(Vec::new());
        let noting = |key: &SecretKey| {
            secrets(key).inspect(|value| {
                let decoded = BASE64_STANDARD.decode(value.trim_ascii()).ok();
                let mut values = values.borrow_mut();
                values.push(String::from_utf8_lossy(value).trim().to_owned());
                values.extend(decoded.and_then(|it| String::from_utf8(it).ok()));
            })
        };
        match self {
            Self::Secret(name) => noting(&whole(name)).map(drop)?,
            config => config.resolved(&noting).map(drop)?,
        }
        Ok(values.into_inner().into_iter().filter(|value| !value.is_empty()).collect())
    }

    fn largest_file(&self) -> Option<&str> {
        let files = match self {
            Self::Script(config) => config.files.as_ref(),
            Self::Nodeadm(config) => config.files.as_ref(),
            Self::Secret(_) => None,
        };
        let largest = files?.iter().max_by_key(|it| it.content.as_ref().map(String::len));
        largest.map(|file| file.path.as_str())
    }
}

/// Where a Secret holds user data that is ready to use.
fn whole(name: &str) -> SecretKey {
    SecretKey { name: name.into(), key: "value".into() }
}

/// Reads the Secrets of the namespace that is being planned.
pub(super) fn secrets<'a>(view: &'a View) -> impl Fn(&SecretKey) -> Pending<Vec<u8>> + 'a {
    move |SecretKey { name, key }| {
        let secret = GroupKind::SECRET.key(&view.object().namespace, name);
        let missing = |what: String| Code::ReferenceMissing.because(format!("{secret} {what}"));
        let found = view.observe::<Child>(&Child::id(&secret)).known()?;
        let Child(found) = found.ok_or_else(|| missing("does not exist".into()))?;
        found.secret_bytes(key).ok_or_else(|| missing(format!("has no key {key}")))
    }
}

/// A config without the fields that are empty, which say the same as none.
fn essence(config: &impl Serialize) -> Value {
    let mut fields = crate::fields(config);
    fields.retain(|_, value| ![json!(""), json!([]), json!({})].contains(value));
    fields.into()
}

/// Writes out what files and users take from Secrets.
pub(super) fn fill_in(
    files: &mut Option<Vec<File>>,
    users: &mut Option<Vec<User>>,
    secrets: Secrets,
) -> Pending<()> {
    files.iter_mut().flatten().try_for_each(|file| fill_file(file, secrets))?;
    users.iter_mut().flatten().try_for_each(|user| fill_user(user, secrets))
}

fn fill_file(file: &mut File, secrets: Secrets) -> Pending<()> {
    let Some(source) = file.content_from.take() else { return Ok(()) };
    file.content = Some(String::from_utf8(secrets(&source.secret)?).unwrap_or_else(|binary| {
        let is_packed = file.encoding.as_deref() == Some("gzip");
        file.encoding = Some(if is_packed { "gzip+base64" } else { "base64" }.into());
        BASE64_STANDARD.encode(binary.as_bytes())
    }));
    Ok(())
}

fn fill_user(user: &mut User, secrets: Secrets) -> Pending<()> {
    if let Some(source) = user.passwd_from.take() {
        user.passwd = Some(String::from_utf8_lossy(&secrets(&source.secret)?).trim_end().into());
    }
    Ok(())
}
