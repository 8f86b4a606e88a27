use aws_sdk_autoscaling::types::Tag;
use aws_sdk_ec2::types::builders::RequestLaunchTemplateDataBuilder;
use aws_sdk_ec2::types::{
    InstanceType, LaunchTemplateInstanceNetworkInterfaceSpecificationRequest as Interface,
    RequestLaunchTemplateData,
};
use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use kedge_sandbox::{Config, Reply, Sandbox};
use serde_json::{Value, json};

use crate::client::{CLUSTER, Client};
use crate::nodegroups::{POOL, roll, with_pool};
use crate::sdk::{self, filter, ok, refused};

const GROUP: &str = "sg-0000000000000000d";

fn booting(text: &str) -> RequestLaunchTemplateDataBuilder {
    RequestLaunchTemplateData::builder().user_data(BASE64_STANDARD.encode(text))
}

pub fn optimised_image(aws: &Client, path: &str) -> Option<String> {
    let name = format!("/aws/service/eks/optimized-ami/{path}/recommended/image_id");
    let request = http::Request::builder()
        .header(
            "authorization",
            format!("Credential=test/20270115/{}/ssm/aws4_request", aws.region),
        )
        .header("x-amz-target", "AmazonSSM.GetParameter")
        .body(Bytes::from(json!({"Name": name}).to_string()));
    let Reply::Response(response) = aws.sandbox.handle(request.unwrap()) else {
        panic!("no answer")
    };
    let answer: Value = serde_json::from_slice(response.body()).unwrap();
    answer["Parameter"]["Value"].as_str().map(str::to_owned)
}

/// User data that has nodeadm join `tern`, and then runs a command.
pub fn joining(aws: &Client, command: &str) -> String {
    let tern = aws.describe(CLUSTER);
    let cluster = json!({
        "name": "tern",
        "apiServerEndpoint": tern["endpoint"],
        "certificateAuthority": tern["certificateAuthority"]["data"],
        "cidr": "10.100.0.0/16",
    });
    let config = json!({"apiVersion": "node.eks.aws/v1alpha1", "kind": "NodeConfig", "spec": {"cluster": cluster}});
    format!(
        "Content-Type: multipart/mixed; boundary=a\n\n--a\nContent-Type: application/node.eks.aws\n\n\
         {config:#}\n--a\nContent-Type: text/x-shellscript\n\n#!/bin/sh\n{command}\n--a--\n"
    )
}

/// Makes the template `nodes` with a custom image, and the node group `pool` from it.
async fn launch(aws: &Client, text: &str) {
    let image = optimised_image(aws, "1.32/amazon-linux-2023/x86_64/standard");
    let create = sdk::ec2(aws).create_launch_template().launch_template_name("nodes");
    ok!(create.launch_template_data(booting(text).set_image_id(image).build()));
    aws.create_nodegroup(json!({"launchTemplate": {"name": "nodes"}})).ok();
    aws.settle();
}

async fn roll_to(aws: &Client, text: &str) -> Value {
    let create = sdk::ec2(aws).create_launch_template_version().launch_template_name("nodes");
    ok!(create.source_version("1").launch_template_data(booting(text).build()));
    let started = roll(aws, json!({"launchTemplate": {"name": "nodes", "version": "$Latest"}}));
    aws.finish(started, "nodegroupName=pool")
}

#[tokio::test]
async fn a_template_keeps_its_versions_as_they_were_given() {
    let aws = Client::with_cluster();
    let ec2 = sdk::ec2(&aws);
    let create = ec2.create_launch_template().launch_template_name("nodes");
    let long = booting(&"#".repeat(16 * 1024 + 1)).build();
    refused!(create.clone().launch_template_data(long), "InvalidUserData.Malformed");
    let interface = Interface::builder().device_index(0).groups(GROUP).build();
    let create = create.launch_template_data(booting("one").network_interfaces(interface).build());
    ok!(create.clone());
    refused!(create, "InvalidLaunchTemplateName.AlreadyExistsException");
    let next = ec2.create_launch_template_version().launch_template_name("nodes");
    let larger = booting("").instance_type(InstanceType::M6iLarge).build();
    ok!(next.source_version("1").version_description("larger").launch_template_data(larger));

    let found = ok!(ec2.describe_launch_template_versions().launch_template_name("nodes"));
    let [new, old] = found.launch_template_versions() else { panic!("{found:?}") };
    assert_eq!((new.version_description(), old.default_version()), (Some("larger"), Some(true)));
    assert_eq!(new.launch_template_data().unwrap().network_interfaces()[0].groups(), [GROUP]);
    assert_eq!(old.launch_template_data().unwrap().user_data(), Some("b25l"));
    let pool = json!({"launchTemplate": {"name": "nodes"}, "instanceTypes": ["t3.large"]});
    aws.create_nodegroup(pool.clone()).invalid("MIME");
    ok!(ec2.modify_launch_template().launch_template_name("nodes").default_version("2"));
    aws.create_nodegroup(pool).invalid("instance types in both");

    let delete = ec2.delete_launch_template_versions().launch_template_name("nodes");
    let outcome = ok!(delete.versions("1").versions("2"));
    assert_eq!(
        outcome.successfully_deleted_launch_template_versions()[0].version_number(),
        Some(1)
    );
    assert_eq!(
        outcome.unsuccessfully_deleted_launch_template_versions()[0].version_number(),
        Some(2)
    );
    ok!(ec2.delete_launch_template().launch_template_name("nodes"));
    assert_eq!(ok!(ec2.describe_launch_templates()).launch_templates(), []);
}

#[tokio::test]
async fn ssm_and_ec2_agree_on_images_and_amazon_linux_2_has_none_after_1_32() {
    let aws = Client::new();
    let ec2 = sdk::ec2(&aws);
    let images = |name| ec2.describe_images().owners("602401143452").filters(filter("name", name));
    let found = ok!(images("amazon-eks-node-1.32-v*")).images.unwrap();
    assert_eq!(found[0].image_id, optimised_image(&aws, "1.32/amazon-linux-2"));
    assert_eq!(found[0].root_device_name(), Some("/dev/xvda"));
    assert_eq!(ok!(images("amazon-eks-node-1.33-v*")).images(), []);
    assert_eq!(optimised_image(&aws, "1.33/amazon-linux-2"), None);
    let types = ok!(ec2.describe_instance_types().instance_types(InstanceType::M7gLarge));
    let processor = types.instance_types()[0].processor_info().unwrap();
    assert_eq!(processor.supported_architectures()[0].as_str(), "arm64");
}

#[tokio::test]
async fn nodes_join_only_if_their_user_data_works_and_names_their_cluster() {
    let aws = Client::with_cluster();
    let good = joining(&aws, "if broken; then\n  exit 1\nfi");
    launch(&aws, &good).await;
    assert_eq!(aws.describe(POOL)["status"], "ACTIVE");
    let endpoint = aws.describe(CLUSTER)["endpoint"].as_str().unwrap().to_owned();
    for (text, words) in [
        (joining(&aws, "exit 1"), "`exit 1`"),
        (good.replace(&endpoint, "https://elsewhere.example"), "wrong endpoint"),
        (good.replace("cidr", "range"), "lacks spec.cluster.cidr"),
        (
            "#!/bin/sh\n/etc/eks/bootstrap.sh --kubelet-extra-args '--a tern' gull".to_owned(),
            "cluster name",
        ),
        ("/etc/eks/bootstrap.sh tern".to_owned(), "no #! line"),
    ] {
        let error = &roll_to(&aws, &text).await["errors"][0];
        assert_eq!(error["errorCode"], "NodeCreationFailure");
        assert!(error["errorMessage"].as_str().unwrap().contains(words), "{error}");
    }
    assert_eq!(roll_to(&aws, &joining(&aws, "true")).await["status"], "Successful");

    let direct = Client::over(|config| Sandbox::new(Config { seed: 7, ..config })).and_cluster();
    launch(&direct, &joining(&direct, "true")).await;
    assert_eq!(aws.sandbox.world(), direct.sandbox.world());

    let broken = Client::with_cluster();
    launch(&broken, "#cloud-config\nruncmd:\n  - \"false\"").await;
    assert_eq!(broken.describe(POOL)["health"]["issues"][0]["code"], "NodeCreationFailure");
}

#[tokio::test]
async fn instances_follow_an_autoscaler_even_through_a_roll_that_replaces_them() {
    let aws = with_pool(json!({"scalingConfig": {"minSize": 1, "maxSize": 4, "desiredSize": 2}}));
    let scaling = sdk::autoscaling(&aws);
    let pool = aws.describe(POOL);
    let name = pool["resources"]["autoScalingGroups"][0]["name"].as_str().unwrap();
    let groups =
        async || ok!(scaling.describe_auto_scaling_groups().auto_scaling_group_names(name));
    let instances = async || groups().await.auto_scaling_groups()[0].instances().to_vec();
    let old = instances().await;
    assert_ne!(old[0].availability_zone(), old[1].availability_zone());

    let started = roll(&aws, json!({}));
    let resize =
        |size| scaling.set_desired_capacity().auto_scaling_group_name(name).desired_capacity(size);
    refused!(resize(5), "ValidationError");
    ok!(resize(3));
    assert_eq!(instances().await[..2], old);
    aws.finish(started, "nodegroupName=pool");
    let new = instances().await;
    assert!(new.len() == 3 && !new.iter().any(|it| old.contains(it)), "{new:?}");
    assert_eq!(aws.describe(POOL)["scalingConfig"]["desiredSize"], 3);

    let tag = Tag::builder().resource_id(name).resource_type("auto-scaling-group").key("team");
    ok!(scaling.create_or_update_tags().tags(tag.clone().propagate_at_launch(true).build()));
    let hook =
        scaling.put_lifecycle_hook().auto_scaling_group_name(name).lifecycle_hook_name("drain");
    refused!(hook.clone(), "ValidationError");
    ok!(hook.lifecycle_transition("autoscaling:EC2_INSTANCE_TERMINATING"));
    let hooks = ok!(scaling.describe_lifecycle_hooks().auto_scaling_group_name(name));
    assert_eq!(hooks.lifecycle_hooks()[0].heartbeat_timeout(), Some(3600));
    let listed = || aws.sandbox.world()["123456789012"][aws.region]["auto_scaling_groups"].clone();
    assert_eq!(listed()["tern/pool"]["tags"]["team"], "");
    ok!(scaling.delete_tags().tags(tag.build()));
    ok!(scaling.delete_lifecycle_hook().auto_scaling_group_name(name).lifecycle_hook_name("drain"));
    assert_eq!(listed(), Value::Null);

    aws.delete(POOL).ok();
    aws.settle();
    assert_eq!(groups().await.auto_scaling_groups(), []);
}
