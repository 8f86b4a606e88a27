//! The attached and inline policies of roles, users and groups.

use std::collections::BTreeMap;

use aws_sdk_iam::types::AttachedPolicy;
use kedge_plan::Arn;
use kedge_plan::resources::iam::Permissions;

/// Defines `permissions`, which reads an identity's policies, and `grant`, which changes them in
/// order. Each sort of identity has the same calls, under names and with types of its own.
macro_rules! policy_calls {
    (
        $name:ident,
        $list_attached:ident: $list_attached_action:literal,
        $attach:ident: $attach_action:literal,
        $detach:ident: $detach_action:literal,
        $list:ident: $list_action:literal,
        $get:ident: $get_action:literal,
        $put:ident: $put_action:literal,
        $delete:ident: $delete_action:literal,
    ) => {
        async fn permissions(iam: &Client, name: &str) -> Result<Permissions, Fault> {
            let pages = iam.$list_attached().$name(name).into_paginator();
            let attached = pages.items().send().try_collect().await;
            let mut permissions =
                super::policies::attachments(&attached.further($list_attached_action)?);
            let pages = iam.$list().$name(name).into_paginator();
            for policy in pages.items().send().try_collect().await.further($list_action)? {
                let call = iam.$get().$name(name).policy_name(&policy);
                let text = call.send().await.further($get_action)?.policy_document;
                permissions.inline.insert(policy, super::document(Some(&text), $get_action)?);
            }
            Ok(permissions)
        }

        async fn grant<'a>(
            iam: &Client,
            name: &str,
            grants: impl IntoIterator<Item = &'a Grant>,
        ) -> Result<(), Fault> {
            for grant in grants {
                match grant {
                    Grant::Attach(policy) => {
                        let call = iam.$attach().$name(name).policy_arn(policy.as_str());
                        call.send().await.of($attach_action)?;
                    }
                    Grant::Detach(policy) => {
                        let call = iam.$detach().$name(name).policy_arn(policy.as_str());
                        call.send().await.if_found($detach_action)?;
                    }
                    Grant::Put(policy, document) => {
                        let call = iam.$put().$name(name).policy_name(policy);
                        call.policy_document(super::sent(document)).send().await.of($put_action)?;
                    }
                    Grant::Remove(policy) => {
                        let call = iam.$delete().$name(name).policy_name(policy);
                        call.send().await.if_found($delete_action)?;
                    }
                }
            }
            Ok(())
        }
    };
}
pub(super) use policy_calls;

pub(super) fn attachments(policies: &[AttachedPolicy]) -> Permissions {
    let attached = policies.iter().filter_map(|policy| Arn::parse(policy.policy_arn()?));
    Permissions { attached: attached.collect(), inline: BTreeMap::new() }
}
