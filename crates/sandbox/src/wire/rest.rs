//! The REST-JSON protocol of EKS.

use bytes::Bytes;
use http::Request;
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use super::{Answer, ApiError, Decoded, Handler, Result, unknown_operation};

/// An operation's name, its method and path (`GET /clusters/{name}`), and its handler.
pub struct Route(pub &'static str, pub &'static str, pub Handler);

/// Parameters that name a resource, innermost first.
const NAMES: &[&str] = &[
    "nodegroupName",
    "addonName",
    "fargateProfileName",
    "capabilityName",
    "principalArn",
    "associationId",
    "serviceAccount",
    "name",
    "clusterName",
];

/// Query parameters that repeat to form a list.
const LISTS: [&str; 5] = ["tagKeys", "include", "types", "owners", "publishers"];

pub fn decode(routes: &[Route], request: &Request<Bytes>) -> Result<Decoded> {
    let line = format!("{} {}", request.method(), request.uri().path());
    let found = routes.iter().find_map(|route| Some((route, labels(route.1, &line)?)));
    let (&Route(operation, _, handler), labels) =
        found.ok_or_else(|| unknown_operation("UnknownOperationException", &line))?;

    let mut parameters: Map<String, Value> = match &request.body()[..] {
        [] => Map::new(),
        body => serde_json::from_slice(body).map_err(|error| {
            ApiError::new(400, "BadRequestException", format!("The body is not valid: {error}."))
        })?,
    };
    let query = request.uri().query().unwrap_or_default();
    for (name, value) in form_urlencoded::parse(query.as_bytes()) {
        if !LISTS.contains(&&*name) {
            parameters.insert(name.into_owned(), value.into());
        } else if let Value::Array(items) = parameters.entry(name).or_insert_with(|| json!([])) {
            items.push(value.into());
        }
    }
    parameters.extend(labels);
    let resource = resource_name(&parameters).unwrap_or_default().to_owned();
    Ok(Decoded { operation, handler, resource, parameters: parameters.into() })
}

/// The values of a pattern's `{labels}`, if the request line fits it.
fn labels(pattern: &str, line: &str) -> Option<Map<String, Value>> {
    let mut segments = line.split('/');
    let mut labels = Map::new();
    for expected in pattern.split('/') {
        let segment = segments.next()?;
        if let Some(label) = expected.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            labels.insert(label.to_owned(), percent_decode_str(segment).decode_utf8_lossy().into());
        } else if expected != segment {
            return None;
        }
    }
    segments.next().is_none().then_some(labels)
}

fn resource_name(parameters: &Map<String, Value>) -> Option<&str> {
    match parameters.get("resourceArn").and_then(Value::as_str) {
        // The ARN ends in `cluster/NAME`, `KIND/CLUSTER/ID` or `KIND/CLUSTER/.../NAME/ID`.
        Some(arn) => arn.rsplit('/').nth(usize::from(arn.matches('/').count() > 2)),
        None => NAMES.iter().find_map(|name| parameters.get(*name)?.as_str()),
    }
}

pub fn encode(answer: &Answer) -> String {
    match answer {
        Ok(output) => output.to_string(),
        Err(error) => json!({"message": error.message}).to_string(),
    }
}
