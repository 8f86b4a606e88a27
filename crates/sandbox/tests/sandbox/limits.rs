//! What one call may hold, and how lists are paged.

use kedge_sandbox::{Effect, Fault};
use serde_json::json;

use crate::client::{Answer, Client, PERMISSIONS, ROLE};

/// A call with `count` of each of these parameters, in whose names `#` stands for a number.
fn with_many(aws: &Client, call: &str, count: usize, many: &[(&str, &str)]) -> Answer {
    let (service, action) = call.split_once(':').unwrap();
    let numbered = |n: usize| {
        many.iter().map(move |(name, value)| (name.replace('#', &n.to_string()), *value))
    };
    let pairs = Vec::from_iter((1..=count).flat_map(numbered));
    aws.query(service, action, &Vec::from_iter(pairs.iter().map(|(name, it)| (&**name, *it))))
}

#[test]
fn the_values_of_all_filters_count_together() {
    let aws = Client::new();
    let names = [("Filter.1.Name", "vpc-id"), ("Filter.2.Name", "group-name")];
    let filters = [names, [("Filter.1.Value.#", "vpc-1"), ("Filter.2.Value.#", "web")]].concat();
    with_many(&aws, "ec2:DescribeSecurityGroups", 100, &filters).ok();
    with_many(&aws, "ec2:DescribeSecurityGroups", 101, &filters)
        .refused("FilterLimitExceeded", "200");
    let long = [("Filter.1.Name", "tag:Name"), ("Filter.1.Value.1", &"x".repeat(256))];
    aws.query("ec2", "DescribeVpcs", &long).refused("FilterLimitExceeded", "255");
}

#[test]
fn calls_over_a_documented_limit_are_refused() {
    let aws = Client::new();
    let tags = [("Tags.member.#.Key", "cost")];
    with_many(&aws, "autoscaling:DeleteTags", 26, &tags).refused("ValidationError", "25 tags");

    let session = [("RoleArn", ROLE), ("RoleSessionName", "ci"), ("PolicyArns.member.#.arn", ROLE)];
    aws.sandbox.assume_role_exists(ROLE).unwrap();
    with_many(&aws, "sts:AssumeRole", 10, &session).ok();
    with_many(&aws, "sts:AssumeRole", 11, &session).refused("ValidationError", "PolicyArns");

    let policy = |path, text: &str| {
        aws.iam("CreatePolicy", &[("PolicyName", "read"), ("Path", path), ("PolicyDocument", text)])
    };
    policy("/", &PERMISSIONS.replace('*', "arn:海")).refused("ValidationError", "U+00FF");
    policy("/a:b/", PERMISSIONS).refused("ValidationError", "Path");
}

#[test]
fn short_pages_begin_with_an_empty_one_and_spare_what_aws_never_pages() {
    let aws = Client::with_cluster();
    aws.sandbox.inject(Fault::new(Effect::ShortPages));
    let first = aws.get("/clusters").json();
    assert_eq!(first["clusters"], json!([]));
    let next = format!("/clusters?nextToken={}", first["nextToken"].as_str().unwrap());
    assert_eq!(aws.get(&next).json(), json!({"clusters": ["tern"]}));
    aws.get("/clusters?nextToken=tern").invalid("nextToken");
    assert!(aws.query("ec2", "DescribeAddresses", &[]).all("nextToken").is_empty());
}
