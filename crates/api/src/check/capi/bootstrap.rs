//! The rules of the bootstrap configs and their templates.

use std::net::IpAddr;

use super::rule::LARGEST;
use super::rule::Rule::{self, Fields, Filled, OneOf, Range, Text, UniqueBy};
use super::{CapiSpec, check_template};
use crate::Object;
use crate::capi::{
    EksConfigSpec, EksConfigTemplateSpec, File, NodeadmConfigSpec, NodeadmConfigTemplateSpec, User,
};
use crate::check::ack::one_of;
use crate::check::field::{Field, is_set};
use crate::check::{aws, metadata};

pub(super) const CLOUD_INIT: &[(&str, Rule)] = &[
    ("files[].path users[].name", Filled),
    ("files[].encoding", OneOf("base64 gzip gzip+base64")),
    ("files[].permissions", Text(permissions)),
    ("files[].contentFrom.secret.name users[].passwdFrom.secret.name", Text(metadata::name)),
    ("diskSetup.partitions[].tableType", OneOf("mbr gpt")),
    ("users", UniqueBy("name")),
];

impl CapiSpec for EksConfigSpec {
    const RULES: &[(&str, Rule)] = &[
        ("", Fields(CLOUD_INIT)),
        ("apiRetryAttempts", Range(0, LARGEST)),
        ("dnsClusterIP", Text(address)),
        ("serviceIPV6Cidr", Text(aws::ipv6_cidr)),
    ];

    fn check(&self, root: &Field, _: &Object) {
        sources(&root.at("spec"), &self.files, &self.users);
    }
}

impl CapiSpec for NodeadmConfigSpec {
    const RULES: &[(&str, Rule)] = CLOUD_INIT;

    fn check(&self, root: &Field, _: &Object) {
        sources(&root.at("spec"), &self.files, &self.users);
    }
}

impl CapiSpec for EksConfigTemplateSpec {
    fn check(&self, root: &Field, object: &Object) {
        if let Some(config) = &self.template.spec {
            check_template(config, root, object);
        }
    }
}

impl CapiSpec for NodeadmConfigTemplateSpec {
    fn check(&self, root: &Field, object: &Object) {
        if let Some(config) = &self.template.spec {
            check_template(config, root, object);
        }
    }
}

pub(super) fn sources(spec: &Field, files: &Option<Vec<File>>, users: &Option<Vec<User>>) {
    spec.at("files").each(files, |field, file| {
        let secret = ("contentFrom", file.content_from.is_some());
        one_of(field, false, ("content", is_set(&file.content)), secret);
    });
    spec.at("users").each(users, |field, user| {
        let secret = ("passwdFrom", user.passwd_from.is_some());
        one_of(field, false, ("passwd", is_set(&user.passwd)), secret);
    });
}

fn permissions(field: &Field, text: &str) {
    let digits = text.strip_prefix("0o").unwrap_or(text);
    if !u16::from_str_radix(digits, 8).is_ok_and(|mode| mode <= 0o7777) {
        field.invalid(text, "a file's mode", "write it in octal, like \"0644\"");
    }
}

fn address(field: &Field, text: &str) {
    // The kubelet takes several, with commas between them.
    if !text.split(',').all(|it| it.parse::<IpAddr>().is_ok()) {
        field.invalid(text, "an IP address", "write one like 10.100.0.10");
    }
}
