use aws_sdk_autoscaling::operation::create_auto_scaling_group::builders::CreateAutoScalingGroupFluentBuilder as Create;
use aws_sdk_autoscaling::types::{
    AutoScalingGroup, InstancesDistribution, LaunchTemplate, LaunchTemplateOverrides,
    LaunchTemplateSpecification, MixedInstancesPolicy, RefreshPreferences, Tag,
};
use aws_sdk_ec2::types::{InstanceType, RequestLaunchTemplateData};
use kedge_sandbox::{Effect, Fault, Sandbox};

use crate::client::{Client, SUBNETS};
use crate::instances::AL2;
use crate::nodes::optimised_image;
use crate::sdk::{self, filter, ok, refused};

const NAME: &str = "flock";

fn latest() -> LaunchTemplateSpecification {
    LaunchTemplateSpecification::builder().launch_template_name("nodes").version("$Latest").build()
}

fn data(aws: &Client, kind: InstanceType) -> RequestLaunchTemplateData {
    let data = RequestLaunchTemplateData::builder().set_image_id(optimised_image(aws, AL2));
    data.instance_type(kind).build()
}

/// Makes the template `nodes`, and gives a request for a group of two that names no template.
async fn create(aws: &Client) -> Create {
    let template = sdk::ec2(aws).create_launch_template().launch_template_name("nodes");
    ok!(template.launch_template_data(data(aws, InstanceType::T3Large)));
    let create = sdk::autoscaling(aws).create_auto_scaling_group().auto_scaling_group_name(NAME);
    create.min_size(1).max_size(4).desired_capacity(2).vpc_zone_identifier(SUBNETS.join(","))
}

async fn group(aws: &Client) -> Option<AutoScalingGroup> {
    ok!(sdk::autoscaling(aws).describe_auto_scaling_groups()).auto_scaling_groups?.pop()
}

/// The IDs of the members in a lifecycle state.
async fn members(aws: &Client, state: &str) -> Vec<String> {
    let all = group(aws).await.unwrap().instances.unwrap_or_default().into_iter();
    let found = all.filter(|it| it.lifecycle_state().unwrap().as_str() == state);
    found.filter_map(|it| it.instance_id).collect()
}

#[tokio::test]
async fn a_group_replaces_what_it_loses_and_takes_its_instances_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world");
    let aws = Client::over(|config| Sandbox::open(&path, config).unwrap());
    let scaling = sdk::autoscaling(&aws);
    let tag = |key: &str| Tag::builder().key(key).value(key).propagate_at_launch(key == "shared");
    let create = create(&aws).await.launch_template(latest());
    refused!(create.clone().desired_capacity(5), "ValidationError");
    ok!(create.clone().tags(tag("shared").build()).tags(tag("own").build()));
    refused!(create, "AlreadyExists");
    aws.wait(60);
    let first = members(&aws, "InService").await;
    assert_eq!(
        (first.len(), aws.sandbox.launches("shared"), aws.sandbox.launches("own")),
        (2, 2, 0)
    );

    aws.sandbox.inject(Fault::new(Effect::NoCapacity).resource(NAME));
    aws.sandbox.stop_instance(&first[0]);
    aws.wait(300);
    assert_eq!(members(&aws, "InService").await, first[1..]);
    let activities = ok!(scaling.describe_scaling_activities().auto_scaling_group_name(NAME));
    assert!(activities.activities()[0].status_message().unwrap().contains("sufficient t3.large"));
    aws.sandbox.clear_faults();
    aws.wait(120);
    assert_eq!(members(&aws, "InService").await.len(), 2);
    let copy = Client::over(|config| Sandbox::open_copy(&path, config).unwrap());
    assert_eq!(group(&copy).await, group(&aws).await);

    let terminate = scaling.terminate_instance_in_auto_scaling_group().instance_id(&first[1]);
    ok!(terminate.should_decrement_desired_capacity(true));
    aws.wait(120);
    assert_eq!((members(&aws, "InService").await.len(), aws.sandbox.launches(NAME)), (1, 3));
    assert_eq!(aws.sandbox.resources().len(), 3);
    let delete = scaling.delete_auto_scaling_group().auto_scaling_group_name(NAME);
    refused!(delete.clone(), "ResourceInUse");
    ok!(delete.force_delete(true));
    assert_eq!(group(&aws).await.unwrap().status(), Some("Delete in progress"));
    aws.wait(60);
    assert_eq!((group(&aws).await, aws.sandbox.resources().len()), (None, 1));
}

#[tokio::test]
async fn a_mixed_policy_launches_spot_instances_above_its_base() {
    let aws = Client::new();
    let kind = LaunchTemplateOverrides::builder().instance_type("m5.large").build();
    let template =
        LaunchTemplate::builder().launch_template_specification(latest()).overrides(kind);
    let shares = InstancesDistribution::builder().on_demand_base_capacity(1);
    let policy = MixedInstancesPolicy::builder()
        .launch_template(template.build())
        .instances_distribution(shares.on_demand_percentage_above_base_capacity(0).build());
    ok!(create(&aws).await.desired_capacity(3).mixed_instances_policy(policy.build()));
    aws.wait(60);
    let spot = sdk::ec2(&aws).describe_instances().filters(filter("instance-lifecycle", "spot"));
    assert_eq!(ok!(spot.filters(filter("instance-type", "m5.large"))).reservations().len(), 2);
    let shown = group(&aws).await.unwrap().mixed_instances_policy.unwrap().instances_distribution;
    assert_eq!(shown.unwrap().on_demand_base_capacity(), Some(1));
}

#[tokio::test]
async fn a_refresh_launches_first_waits_for_hooks_and_skips_what_matches() {
    let aws = Client::new();
    let scaling = sdk::autoscaling(&aws);
    ok!(create(&aws).await.launch_template(latest()));
    aws.wait(60);
    let old = members(&aws, "InService").await;
    let hook = scaling.put_lifecycle_hook().auto_scaling_group_name(NAME).lifecycle_hook_name("up");
    ok!(hook.lifecycle_transition("autoscaling:EC2_INSTANCE_LAUNCHING"));
    let version = sdk::ec2(&aws).create_launch_template_version().launch_template_name("nodes");
    ok!(version.launch_template_data(data(&aws, InstanceType::M5Large)));

    let preferences = RefreshPreferences::builder().skip_matching(true).instance_warmup(100);
    let preferences = preferences.min_healthy_percentage(100).max_healthy_percentage(110).build();
    let start =
        scaling.start_instance_refresh().auto_scaling_group_name(NAME).preferences(preferences);
    let status = async || {
        let all = ok!(scaling.describe_instance_refreshes().auto_scaling_group_name(NAME));
        all.instance_refreshes()[0].status().unwrap().to_string()
    };
    ok!(start.clone());
    refused!(start.clone(), "InstanceRefreshInProgress");
    for leaving in &old {
        aws.wait(600);
        let waiting = members(&aws, "Pending:Wait").await;
        assert_eq!((waiting.len(), members(&aws, "InService").await.len()), (1, 2));
        let complete = scaling.complete_lifecycle_action().auto_scaling_group_name(NAME);
        let complete = complete.lifecycle_hook_name("up").instance_id(&waiting[0]);
        ok!(complete.lifecycle_action_result("CONTINUE"));
        aws.wait(90);
        assert!(members(&aws, "InService").await.contains(leaving));
        aws.wait(30);
        assert!(!members(&aws, "InService").await.contains(leaving));
    }
    aws.wait(60);
    assert_eq!(status().await, "Successful");

    ok!(start.clone());
    aws.wait(60);
    assert_eq!((status().await.as_str(), aws.sandbox.launches(NAME)), ("Successful", 4));
    let cancel = scaling.cancel_instance_refresh().auto_scaling_group_name(NAME);
    refused!(cancel.clone(), "ActiveInstanceRefreshNotFound");
    ok!(start.set_preferences(None));
    ok!(cancel);
    aws.wait(60);
    assert_eq!(status().await, "Cancelled");
}
