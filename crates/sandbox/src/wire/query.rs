//! The query protocol of IAM and STS.

use bytes::Bytes;
use http::Request;
use quick_xml::escape::escape;
use serde_json::{Map, Value, json};

use super::{Answer, ApiError, Decoded, Handler, Result, unknown_operation};

/// An operation's name, the parameter that names its resource, and its handler.
pub struct Action(pub &'static str, pub &'static str, pub Handler);

/// Deeper than any real parameter, and shallow enough to recurse on.
const MAX_DEPTH: usize = 8;

pub fn decode(actions: &[Action], request: &Request<Bytes>) -> Result<Decoded> {
    let query = request.uri().query().unwrap_or_default().as_bytes();
    let mut action = String::new();
    let mut parameters = json!({});
    for (name, value) in form_urlencoded::parse(query).chain(form_urlencoded::parse(request.body()))
    {
        if name == "Action" {
            action = value.into_owned();
        } else if name != "Version" && !name.starts_with("X-Amz-") {
            let slot = name.splitn(MAX_DEPTH, '.').try_fold(&mut parameters, |parent, part| {
                Some(parent.as_object_mut()?.entry(part).or_insert_with(|| json!({})))
            });
            let clash = || ApiError::new(400, "MalformedInput", format!("Unexpected {name}."));
            *slot.ok_or_else(clash)? = value.into();
        }
    }
    let found = actions.iter().find(|known| known.0 == action);
    let &Action(operation, resource, handler) =
        found.ok_or_else(|| unknown_operation("InvalidAction", &action))?;
    let name = parameters[resource].as_str().and_then(|name| name.rsplit('/').next());
    let resource = name.unwrap_or_default().to_owned();
    Ok(Decoded { operation, handler, resource, parameters: gather_lists(parameters) })
}

/// Turns `{"member": {"1": a, "2": b}}` into `[a, b]`, at every depth.
fn gather_lists(value: Value) -> Value {
    let Value::Object(mut members) = value else { return value };
    if let Some(Value::Object(numbered)) = members.remove("member") {
        let mut items: Vec<_> = numbered.into_iter().collect();
        items.sort_by_key(|(number, _)| number.parse::<u32>().ok());
        return items.into_iter().map(|(_, item)| gather_lists(item)).collect();
    }
    let members = members.into_iter().map(|(name, member)| (name, gather_lists(member)));
    members.collect::<Map<_, _>>().into()
}

pub fn encode(operation: &str, request_id: &str, answer: &Answer) -> String {
    let mut xml = String::new();
    match answer {
        Ok(output) => {
            // The Rust SDK takes the first child for the result, so order matters here.
            xml.push_str(&format!("<{operation}Response>"));
            element(&mut xml, &format!("{operation}Result"), output);
            element(&mut xml, "ResponseMetadata", &json!({"RequestId": request_id}));
            xml.push_str(&format!("</{operation}Response>"));
        }
        Err(ApiError { status, code, message }) => {
            let side = if *status < 500 { "Sender" } else { "Receiver" };
            let error = json!({"Type": side, "Code": code, "Message": message});
            element(&mut xml, "ErrorResponse", &json!({"Error": error, "RequestId": request_id}));
        }
    }
    xml
}

fn element(xml: &mut String, name: &str, value: &Value) {
    xml.extend(["<", name, ">"]);
    match value {
        Value::Null => {}
        Value::String(text) => xml.push_str(&escape(text.as_str())),
        Value::Array(items) => items.iter().for_each(|item| element(xml, "member", item)),
        Value::Object(members) => members.iter().for_each(|(name, it)| element(xml, name, it)),
        scalar => xml.push_str(&scalar.to_string()),
    }
    xml.extend(["</", name, ">"]);
}
