//! Pod identity associations. Those of an add-on follow from its settings, and are not stored.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Addon, cluster, epoch, merge, not_found, page};
use crate::context::Context;
use crate::entropy;
use crate::wire::{Answer, Input, Result};

pub struct Association<'a> {
    pub arn: String,
    id: String,
    service_account: &'a str,
    role_arn: &'a str,
    owner: &'a Addon,
}

impl Association<'_> {
    fn summary(&self) -> Value {
        json!({
            "associationArn": self.arn,
            "associationId": self.id,
            "clusterName": self.owner.cluster,
            "namespace": self.owner.namespace,
            "serviceAccount": self.service_account,
            "ownerArn": self.owner.life.arn,
        })
    }
}

pub fn owned_by<'a>(cx: &'a Context, owner: &'a Addon) -> impl Iterator<Item = Association<'a>> {
    owner.settings.pod_identity_associations.iter().map(move |(service_account, role_arn)| {
        let id =
            format!("a-{}", entropy::hex(&format!("{}/{service_account}", owner.life.arn), 17));
        let arn = cx.arn(&format!("podidentityassociation/{}/{id}", owner.cluster));
        Association { arn, id, service_account, role_arn, owner }
    })
}

/// The associations of the cluster that a call names, by ID.
fn all<'a>(cx: &'a Context, input: &Input) -> Result<BTreeMap<String, Association<'a>>> {
    let addons = cx.world.addons.under(&format!("{}/", cluster::find(cx, input)?.0));
    Ok(addons.flat_map(|addon| owned_by(cx, addon)).map(|it| (it.id.clone(), it)).collect())
}

pub fn list(cx: &mut Context, input: &Input) -> Answer {
    let passes = |filter, value: &str| input.text(filter).is_none_or(|wanted| wanted == value);
    let wanted = all(cx, input)?.into_iter().filter(|(_, it)| {
        passes("namespace", &it.owner.namespace) && passes("serviceAccount", it.service_account)
    });
    page(input, "associations", wanted.map(|(id, it)| (id, it.summary())))
}

pub fn describe(cx: &mut Context, input: &Input) -> Answer {
    let id = input.required("associationId")?;
    let found = all(cx, input)?.remove(id);
    let found = found.ok_or_else(|| not_found(format!("No association found for ID: {id}.")))?;
    let mut view = json!({
        "roleArn": found.role_arn,
        "createdAt": epoch(found.owner.life.created),
        "modifiedAt": epoch(found.owner.life.modified),
        "tags": {},
    });
    merge(&mut view, found.summary());
    Ok(json!({"association": view}))
}
