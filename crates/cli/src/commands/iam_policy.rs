//! `kedge iam-policy`.

use anyhow::Result;
use clap::Args;
use kedge_plan::Arn;

use crate::Exit;
use crate::render::json;
use crate::terminal::Stream;

#[derive(Args)]
pub struct IamPolicy {
    /// A role that Kedge may assume in a mapped account; repeats [default: any that trusts it]
    #[arg(long, value_name = "ARN", value_parser = role_arn)]
    assume_role: Vec<String>,
}

impl IamPolicy {
    pub fn run(self) -> Result<Exit> {
        let roles: Vec<_> = self.assume_role.iter().map(String::as_str).collect();
        Stream::Out.write(&json::document(&kedge_aws::permissions::policy(&roles)))?;
        Ok(Exit::Done)
    }
}

/// Reads the ARN of an IAM role.
pub(super) fn role_arn(text: &str) -> Result<String, &'static str> {
    match text.splitn(6, ':').collect::<Vec<_>>()[..] {
        [_, _, "iam", "", account, resource]
            if Arn::parse(text).is_some()
                && !account.is_empty()
                && resource.strip_prefix("role/").is_some_and(|name| !name.is_empty()) =>
        {
            Ok(text.into())
        }
        _ => Err("expected a role's ARN, such as arn:aws:iam::123456789012:role/kedge"),
    }
}
