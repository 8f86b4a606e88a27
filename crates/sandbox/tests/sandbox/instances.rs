use aws_sdk_ec2::operation::run_instances::builders::RunInstancesFluentBuilder as Run;
use aws_sdk_ec2::types::{
    BlockDeviceMapping, EbsBlockDevice, HttpTokensState, IamInstanceProfileSpecification,
    InstanceStateName, InstanceType, ResourceType,
};
use base64::prelude::{BASE64_STANDARD, Engine};
use kedge_sandbox::{Config, Effect, Fault, Sandbox};

use crate::client::{Client, SUBNETS};
use crate::nodes::optimised_image;
use crate::sdk::{self, filter, named, ok, refused};

pub const AL2: &str = "1.32/amazon-linux-2";
pub const AL2023: &str = "1.32/amazon-linux-2023/x86_64/standard";

/// A valid launch of one instance of an EKS-optimised image.
pub fn run(aws: &Client, image: &str) -> Run {
    let run = sdk::ec2(aws).run_instances().min_count(1).max_count(1).subnet_id(SUBNETS[0]);
    run.instance_type(InstanceType::T3Large).set_image_id(optimised_image(aws, image))
}

pub async fn launch(run: Run) -> String {
    ok!(run).instances()[0].instance_id().unwrap().to_owned()
}

pub fn profile(name: &str) -> IamInstanceProfileSpecification {
    IamInstanceProfileSpecification::builder().name(name).build()
}

#[tokio::test]
async fn an_instance_shows_late_holds_its_groups_and_lingers_once_terminated() {
    let aws = Client::new();
    let ec2 = sdk::ec2(&aws);
    let group = ok!(ec2.create_security_group().group_name("nodes").description("nodes"));
    let group = group.group_id().unwrap();
    let kinds = [ResourceType::Instance, ResourceType::Volume, ResourceType::NetworkInterface];
    let tags = kinds.map(|kind| named(kind, "wren"));
    let id = launch(run(&aws, AL2).set_tag_specifications(Some(tags.into()))).await;
    let (by_id, wren) = (|| ec2.describe_instances().instance_ids(&id), filter("tag:Name", "wren"));
    refused!(by_id(), "InvalidInstanceID.NotFound");
    assert!(ok!(ec2.describe_instances().filters(wren.clone())).reservations().is_empty());

    aws.wait(30);
    ok!(ec2.modify_instance_attribute().instance_id(&id).groups(group));
    let options = ec2.modify_instance_metadata_options().instance_id(&id);
    ok!(options.http_tokens(HttpTokensState::Required));
    let found = ok!(ec2.describe_instances().filters(filter("instance-state-name", "running")));
    let instance = &found.reservations()[0].instances()[0];
    let interface = &instance.network_interfaces()[0];
    assert_eq!(instance.security_groups()[0].group_id(), Some(group));
    assert_eq!(interface.groups()[0].group_id(), Some(group));
    assert_eq!(interface.attachment().unwrap().device_index(), Some(0));
    assert_eq!(instance.metadata_options().unwrap().http_tokens, Some(HttpTokensState::Required));
    assert_eq!(ok!(ec2.describe_volumes().filters(wren.clone())).volumes().len(), 1);
    assert_eq!(ok!(ec2.describe_network_interfaces().filters(wren)).network_interfaces().len(), 1);
    let is_listed = || aws.sandbox.resources().iter().any(|it| it.arn.ends_with(&id));

    ok!(ec2.terminate_instances().instance_ids(&id));
    refused!(ec2.delete_security_group().group_id(group), "DependencyViolation");
    assert!(is_listed());
    aws.wait(30);
    ok!(ec2.delete_security_group().group_id(group));
    assert!(!is_listed() && ok!(ec2.describe_volumes()).volumes().is_empty());
    let state = ok!(by_id()).reservations()[0].instances()[0].state.clone();
    assert_eq!(state.unwrap().name, Some(InstanceStateName::Terminated));
    aws.settle();
    refused!(by_id(), "InvalidInstanceID.NotFound");
    assert_eq!(aws.sandbox.launches("wren"), 1);
}

#[tokio::test]
async fn a_client_token_launches_one_instance_in_each_zone() {
    let aws = Client::new();
    let once = || run(&aws, AL2).client_token("once");
    let id = launch(once()).await;
    assert_eq!(launch(once()).await, id);
    refused!(once().instance_type(InstanceType::M5Large), "IdempotentParameterMismatch");
    assert_ne!(launch(once().subnet_id(SUBNETS[1])).await, id);
    assert!(aws.sandbox.terminate_instance(&id));
    aws.wait(2 * 3600);
    refused!(once(), "IdempotentInstanceTerminated");
}

#[tokio::test]
async fn a_launch_is_refused_for_what_ec2_refuses() {
    let aws = Client::new();
    let run = || run(&aws, AL2);
    let small = EbsBlockDevice::builder().volume_size(8).build();
    let small = BlockDeviceMapping::builder().device_name("/dev/xvda").ebs(small).build();
    let bytes = |count| BASE64_STANDARD.encode(vec![b'#'; count]);
    refused!(run().image_id("ami-1"), "InvalidAMIID.NotFound");
    refused!(run().instance_type(InstanceType::M7gLarge), "InvalidParameterValue");
    refused!(run().subnet_id("subnet-1"), "InvalidSubnetID.NotFound");
    refused!(run().security_group_ids("sg-1"), "InvalidGroup.NotFound");
    refused!(run().key_name("ops"), "InvalidKeyPair.NotFound");
    refused!(run().block_device_mappings(small), "InvalidBlockDeviceMapping");
    refused!(run().user_data(bytes(16 * 1024 + 1)), "InvalidUserData.Malformed");
    aws.iam("CreateInstanceProfile", &[("InstanceProfileName", "new")]).ok();
    refused!(run().iam_instance_profile(profile("new")), "InvalidParameterValue");
    aws.sandbox.inject(Fault::new(Effect::NoCapacity).times(1));
    refused!(run(), "InsufficientInstanceCapacity");
    assert!(aws.sandbox.instances().is_empty());
    aws.wait(10);
    ok!(run().iam_instance_profile(profile("new")).user_data(bytes(16 * 1024)));
}

#[tokio::test]
async fn an_instance_type_tells_its_size() {
    let describe = sdk::ec2(&Client::new()).describe_instance_types();
    let found = ok!(describe.instance_types(InstanceType::G5Xlarge));
    let kind = &found.instance_types()[0];
    assert_eq!(kind.v_cpu_info().unwrap().default_v_cpus(), Some(4));
    assert_eq!(kind.memory_info().unwrap().size_in_mib(), Some(16 * 1024));
    assert_eq!(kind.gpu_info().unwrap().gpus()[0].count(), Some(1));
}

#[test]
fn cluster_apis_profile_is_assumed_unless_a_client_is_to_create_it() {
    const NAME: &str = "nodes.cluster-api-provider-aws.sigs.k8s.io";
    let aws = Client::over(|config| Sandbox::new(Config { assume_existing: true, ..config }));
    let get = |name| aws.iam("GetInstanceProfile", &[("InstanceProfileName", name)]);
    get("other").refused("NoSuchEntity", "other");
    assert_eq!(get(NAME).all("RoleName"), [NAME]);
    assert!(aws.sandbox.resources().is_empty());
    aws.sandbox.expect_instance_profiles([NAME.to_owned()]);
    aws.sandbox.forget_assumed(get(NAME).all("Arn")[0]).unwrap();
    get(NAME).refused("NoSuchEntity", NAME);
}
