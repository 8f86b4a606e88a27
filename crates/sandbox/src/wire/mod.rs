//! AWS's wire protocols: from a request to an operation and its input, and back.

mod ec2;
mod input;
mod json;
mod page;
mod query;
mod rest;
mod scope;

use bytes::Bytes;
use http::{HeaderValue, Request, Response, StatusCode};
use serde_json::Value;

pub use input::Input;
pub use page::Paging;
pub use query::Action;
pub use rest::Route;
pub use scope::Scope;

use crate::context::Context;
use crate::{autoscaling, eks, entropy, iam, ssm, sts};

/// The services, by the names that requests are signed for.
const SERVICES: &[(&str, Protocol)] = &[
    ("autoscaling", Protocol::Query(autoscaling::ACTIONS)),
    ("ec2", Protocol::Ec2(crate::ec2::ACTIONS)),
    ("eks", Protocol::Rest(eks::ROUTES)),
    ("iam", Protocol::Query(iam::ACTIONS)),
    ("ssm", Protocol::Json(ssm::ACTIONS)),
    ("sts", Protocol::Query(sts::ACTIONS)),
];

/// An error as AWS reports it.
#[derive(Debug, thiserror::Error)]
#[error("{code}: {message}")]
pub struct ApiError {
    pub status: u16,
    pub code: &'static str,
    pub message: String,
}

impl ApiError {
    pub fn new(status: u16, code: &'static str, message: impl Into<String>) -> Self {
        Self { status, code, message: message.into() }
    }
}

pub type Result<T, E = ApiError> = std::result::Result<T, E>;

/// An operation's output under its wire names, or its error. Nulls are not sent.
pub type Answer = Result<Value>;

pub type Handler = fn(&mut Context, &Input) -> Answer;

/// A request that was understood.
pub struct Decoded {
    pub operation: &'static str,
    pub handler: Handler,
    pub resource: String,
    pub parameters: Value,
}

impl Decoded {
    pub fn is_mutating(&self) -> bool {
        !["Get", "List", "Describe", "Assume"].iter().any(|verb| self.operation.starts_with(verb))
    }
}

/// A service's protocol, with its operations.
#[derive(Clone, Copy)]
pub enum Protocol {
    /// A method and a path, with JSON both ways.
    Rest(&'static [Route]),
    /// A form in, XML out.
    Query(&'static [Action]),
    /// The same, with EC2's own spelling.
    Ec2(&'static [Action]),
    /// The operation in a header, with JSON both ways.
    Json(&'static [Action]),
}

impl Protocol {
    pub fn of(service: &str) -> Result<Self> {
        let found = SERVICES.iter().find(|(name, _)| *name == service);
        found.map(|(_, protocol)| *protocol).ok_or_else(|| {
            let message = format!("The sandbox does not simulate the service {service}.");
            ApiError::new(400, "UnknownOperationException", message)
        })
    }

    /// The protocol in which the sender of a request for no known service expects its error.
    pub fn guess(request: &Request<Bytes>) -> Self {
        let form = request.body().starts_with(b"Action=");
        if form { Self::Query(&[]) } else { Self::Rest(&[]) }
    }

    pub fn decode(self, request: &Request<Bytes>) -> Result<Decoded> {
        let mut decoded = match self {
            Self::Rest(routes) => rest::decode(routes, request),
            Self::Query(actions) => query::decode(actions, request),
            Self::Ec2(actions) => ec2::decode(actions, request),
            Self::Json(actions) => json::decode(actions, request),
        }?;
        // SDKs send maps in any order, which must not show in the log or in a reply.
        decoded.parameters.sort_all_objects();
        Ok(decoded)
    }

    pub fn encode(self, operation: &str, request_id: &str, mut answer: Answer) -> Response<Bytes> {
        if let Ok(output) = &mut answer {
            drop_nulls(output);
        }
        let (content_type, body) = match self {
            Self::Rest(_) => ("application/json", rest::encode(&answer)),
            Self::Query(_) => ("text/xml", query::encode(operation, request_id, &answer)),
            Self::Ec2(_) => ("text/xml", ec2::encode(operation, request_id, &answer)),
            Self::Json(_) => ("application/x-amz-json-1.1", json::encode(&answer)),
        };
        let mut response = Response::new(Bytes::from(body));
        let headers = response.headers_mut();
        headers.insert("content-type", HeaderValue::from_static(content_type));
        if let Ok(id) = HeaderValue::from_str(request_id) {
            headers.insert("x-amzn-requestid", id);
        }
        if let Err(error) = answer {
            headers.insert("x-amzn-errortype", HeaderValue::from_static(error.code));
            *response.status_mut() =
                StatusCode::from_u16(error.status).unwrap_or(StatusCode::BAD_REQUEST);
        }
        response
    }

    /// The error code for a missing or malformed parameter.
    pub fn invalid_code(self) -> &'static str {
        match self {
            Self::Rest(_) => "InvalidParameterException",
            Self::Query(_) => "ValidationError",
            Self::Ec2(_) => "InvalidParameterValue",
            Self::Json(_) => "ValidationException",
        }
    }

    pub fn throttled(self, unmodelled: bool) -> ApiError {
        let (status, code) = match self {
            Self::Rest(_) if unmodelled => (429, "TooManyRequestsException"),
            Self::Rest(_) => (429, "ThrottlingException"),
            Self::Query(_) => (400, "Throttling"),
            Self::Ec2(_) => (503, "RequestLimitExceeded"),
            Self::Json(_) => (400, "ThrottlingException"),
        };
        ApiError::new(status, code, "Rate exceeded")
    }

    /// EC2 ends its message with text that differs for each call, which is made from `seq`.
    pub fn denied(self, message: String, seq: u64) -> ApiError {
        match self {
            Self::Rest(_) => ApiError::new(403, "AccessDeniedException", message),
            Self::Query(_) => ApiError::new(403, "AccessDenied", message),
            Self::Ec2(_) => {
                let encoded = entropy::hex(&format!("denial/{seq}"), 32);
                let message =
                    format!("{message}. Encoded authorization failure message: {encoded}");
                ApiError::new(403, "UnauthorizedOperation", message)
            }
            Self::Json(_) => ApiError::new(400, "AccessDeniedException", message),
        }
    }

    pub fn failed(self, message: impl Into<String>) -> ApiError {
        match self {
            Self::Rest(_) => ApiError::new(500, "ServerException", message),
            Self::Query(_) => ApiError::new(500, "InternalFailure", message),
            Self::Ec2(_) => ApiError::new(500, "InternalError", message),
            Self::Json(_) => ApiError::new(500, "InternalServerError", message),
        }
    }
}

/// Removes null members at every depth, as AWS leaves out what is not set.
pub fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            members.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

fn unknown_operation(code: &'static str, what: &str) -> ApiError {
    ApiError::new(400, code, format!("The sandbox does not simulate the operation {what}."))
}
