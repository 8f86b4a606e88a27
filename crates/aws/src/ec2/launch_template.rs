//! Launch templates.

use async_trait::async_trait;
use aws_sdk_ec2::Client;
use aws_sdk_ec2::types::{self, LaunchTemplateErrorCode, ResourceType};
use base64::prelude::{BASE64_STANDARD, Engine};
use kedge_plan::driver::{Driver, Observer, Order, Receipt, Sighting};
use kedge_plan::resources::ec2::launch_template::{
    Contents, LaunchTemplate, LaunchTemplateAction, Version,
};
use kedge_plan::{Access, Fault, FaultKind, ResourceId, Scope};

use super::launch_data::launch_data;
use super::{filter, retag, tagged, tags_of};
use crate::Aws;
use crate::calls::{Answer, required};

const DESCRIBE: &str = "ec2:DescribeLaunchTemplates";
const VERSIONS: &str = "ec2:DescribeLaunchTemplateVersions";
const PRUNE: &str = "ec2:DeleteLaunchTemplateVersions";

/// The most values that EC2 takes in the filters of one call.
const MOST_NAMES: usize = 200;

/// Those of these names, or all.
async fn describe(
    ec2: &Client,
    ids: Option<&[ResourceId]>,
) -> Result<Vec<types::LaunchTemplate>, Fault> {
    let names = ids.map(|ids| vec![filter("launch-template-name", ids.iter().map(|it| &it.name))]);
    let call = ec2.describe_launch_templates().set_filters(names);
    call.into_paginator().items().send().try_collect().await.of(DESCRIBE)
}

async fn with_versions(
    ec2: &Client,
    found: &[types::LaunchTemplate],
    id: &ResourceId,
) -> Sighting<LaunchTemplate> {
    let Some(found) = found.iter().find(|it| it.launch_template_name() == Some(&id.name)) else {
        return Ok(None);
    };
    let template_id = required(found.launch_template_id.clone(), DESCRIBE)?;
    let call = ec2.describe_launch_template_versions().launch_template_id(&template_id);
    let versions = call.into_paginator().items().send().try_collect().await.further(VERSIONS)?;
    Ok(Some(LaunchTemplate {
        template_id,
        default_version: found.default_version_number.unwrap_or(1),
        versions: versions
            .into_iter()
            .filter_map(version)
            .map(|(number, it)| (number, it.into()))
            .collect(),
        tags: tags_of(found.tags()),
    }))
}

fn version(found: types::LaunchTemplateVersion) -> Option<(i64, Version)> {
    let data = found.launch_template_data?;
    let version = Version {
        contents: contents(&data),
        description: found.version_description,
        image: data.image_id,
        instance_type: data.instance_type.map(|it| it.as_str().to_owned()),
        key_pair: data.key_name.filter(|name| !name.is_empty()),
    };
    Some((found.version_number?, version))
}

fn contents(data: &types::ResponseLaunchTemplateData) -> Contents {
    let volumes = data.block_device_mappings().iter();
    let tokens = data.metadata_options().and_then(|it| it.http_tokens());
    Contents {
        user_data: BASE64_STANDARD.decode(data.user_data().unwrap_or("")).unwrap_or_default(),
        volume_sizes: volumes.filter_map(|it| it.ebs()?.volume_size()).collect(),
        security_groups: data.security_group_ids().iter().cloned().collect(),
        needs_token: tokens.map(|it| it.as_str() == "required"),
    }
}

#[async_trait]
impl Observer<LaunchTemplate> for Aws {
    async fn observe(&self, access: &Access, id: &ResourceId) -> Sighting<LaunchTemplate> {
        let ec2 = self.ec2(&access.in_region_of(id)).await?;
        with_versions(&ec2, &describe(&ec2, Some(std::slice::from_ref(id))).await?, id).await
    }

    async fn observe_all(
        &self,
        access: &Access,
        ids: &[ResourceId],
    ) -> Option<Vec<Sighting<LaunchTemplate>>> {
        ids.iter().all(|id| id.scope == access.scope).then_some(())?;
        let ec2 = self.ec2(access).await.ok()?;
        let mut sightings = Vec::new();
        for ids in ids.chunks(MOST_NAMES) {
            let found = describe(&ec2, Some(ids)).await;
            for id in ids {
                sightings.push(match &found {
                    Ok(found) => with_versions(&ec2, found, id).await,
                    Err(fault) => Err(fault.clone()),
                });
            }
        }
        Some(sightings)
    }
}

#[async_trait]
impl Driver<LaunchTemplate> for Aws {
    async fn execute(
        &self,
        Order { access, id, token }: Order<'_>,
        action: &LaunchTemplateAction,
    ) -> Result<Receipt, Fault> {
        let ec2 = self.ec2(&access.in_region_of(id)).await?;
        match action {
            LaunchTemplateAction::Create(first, tags) => {
                let call = ec2
                    .create_launch_template()
                    .launch_template_name(&id.name)
                    .client_token(token)
                    .version_description(&first.description)
                    .launch_template_data(launch_data(first))
                    .tag_specifications(tagged(ResourceType::LaunchTemplate, tags));
                call.send().await.of("ec2:CreateLaunchTemplate")?;
            }
            LaunchTemplateAction::Extend(template, next) => {
                let call = ec2
                    .create_launch_template_version()
                    .launch_template_id(template)
                    .client_token(token)
                    .version_description(&next.description)
                    .launch_template_data(launch_data(next));
                call.send().await.of("ec2:CreateLaunchTemplateVersion")?;
            }
            LaunchTemplateAction::Prune(template, old) => prune(&ec2, template, old).await?,
            LaunchTemplateAction::Retag(template, change) => {
                retag(&ec2, std::slice::from_ref(template), change).await?;
            }
            LaunchTemplateAction::Delete(template) => {
                let call = ec2.delete_launch_template().launch_template_id(template);
                call.send().await.if_found("ec2:DeleteLaunchTemplate")?;
            }
        }
        Ok(Receipt::Done)
    }

    async fn list(
        &self,
        access: &Access,
        scope: &Scope,
        _: Option<&ResourceId>,
    ) -> Result<Vec<ResourceId>, Fault> {
        let ec2 = self.ec2(&Access { scope: scope.clone(), ..access.clone() }).await?;
        let found = describe(&ec2, None).await?;
        let names = found.iter().filter_map(|it| it.launch_template_name());
        Ok(names.map(|name| LaunchTemplate::id(scope, name)).collect())
    }
}

/// EC2 answers that the call succeeded, and lists the versions for which it did not.
async fn prune(ec2: &Client, template: &str, versions: &[i64]) -> Result<(), Fault> {
    let call = ec2.delete_launch_template_versions().launch_template_id(template);
    let call = call.set_versions(Some(versions.iter().map(ToString::to_string).collect()));
    let answer = call.send().await.of(PRUNE)?;
    let failed = answer.unsuccessfully_deleted_launch_template_versions().iter();
    let gone = LaunchTemplateErrorCode::LaunchTemplateVersionDoesNotExist;
    let error = failed.filter_map(|it| it.response_error()).find(|it| it.code() != Some(&gone));
    error.map_or(Ok(()), |error| {
        Err(Fault::new(FaultKind::Invalid, PRUNE, error.message().unwrap_or("no reason is given")))
    })
}
