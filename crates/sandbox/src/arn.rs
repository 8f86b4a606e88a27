//! ARNs, and the accounts, regions and partitions that they name.

/// The account of an access key that names no other.
pub const DEFAULT_ACCOUNT: &str = "123456789012";

/// The parts of an ARN.
#[derive(Clone, Copy)]
pub struct Arn<'a> {
    pub partition: &'a str,
    pub service: &'a str,
    pub region: &'a str,
    pub account: &'a str,
    pub resource: &'a str,
}

impl<'a> Arn<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut parts = text.strip_prefix("arn:")?.splitn(5, ':');
        Some(Self {
            partition: parts.next()?,
            service: parts.next()?,
            region: parts.next()?,
            account: parts.next()?,
            resource: parts.next()?,
        })
    }

    /// Parses the ARN of an IAM entity of one kind, such as `role`.
    pub fn iam(text: &'a str, kind: &str) -> Option<Self> {
        Self::parse(text).filter(|arn| {
            arn.service == "iam"
                && (is_account(arn.account) || (arn.account == "aws" && kind == "policy"))
                && arn.resource.split_once('/').is_some_and(|(first, _)| first == kind)
                && !arn.name().is_empty()
        })
    }

    /// What follows the last slash.
    pub fn name(&self) -> &'a str {
        self.resource.rsplit('/').next().unwrap_or_default()
    }

    /// The path of an IAM entity, with a slash at each end.
    pub fn path(&self) -> &'a str {
        let ends = self.resource.find('/').zip(self.resource.rfind('/'));
        ends.map_or("/", |(first, last)| &self.resource[first..=last])
    }

    /// Where the IAM entity of this ARN is stored.
    pub fn iam_key(&self) -> String {
        iam_key(self.partition, self.account, self.name())
    }
}

/// Where an IAM entity is stored. Its name is unique in an account whatever its case and path.
pub fn iam_key(partition: &str, account: &str, name: &str) -> String {
    let name = name.to_ascii_lowercase();
    match partition {
        "aws" => format!("{account}/global/{name}"),
        _ => format!("{account}/{partition}-global/{name}"),
    }
}

pub fn is_account(text: &str) -> bool {
    text.len() == 12 && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn partition_of(region: &str) -> &'static str {
    const PARTITIONS: [(&str, &str); 5] = [
        ("cn-", "aws-cn"),
        ("us-gov-", "aws-us-gov"),
        ("us-iso-", "aws-iso"),
        ("us-isob-", "aws-iso-b"),
        ("eusc-", "aws-eusc"),
    ];
    let found = PARTITIONS.iter().find(|(prefix, _)| region.starts_with(prefix));
    found.map_or("aws", |(_, partition)| partition)
}
