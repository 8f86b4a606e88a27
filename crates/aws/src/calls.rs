//! Turning the SDK's answers into the planner's terms.

use std::error::Error;

use aws_credential_types::provider::error::CredentialsError;
use aws_smithy_async::future::pagination_stream::PaginationStream;
use aws_smithy_runtime_api::client::orchestrator::HttpResponse;
use aws_smithy_runtime_api::client::result::SdkError;
use aws_smithy_types::DateTime;
use aws_smithy_types::error::metadata::ProvideErrorMetadata;
use jiff::Timestamp;
use kedge_plan::{Arn, Fault, FaultKind};

/// The largest page of IAM's lists, and of those that EC2 wants to be read in pages.
pub(crate) const PAGE: i32 = 1000;

/// The result of one SDK call.
pub(crate) trait Answer<T>: Sized {
    /// The answer to `operation`, which is named as in an IAM policy.
    fn of(self, operation: &str) -> Result<T, Fault>;

    /// As [`of`](Self::of), where "it does not exist" is an answer.
    fn if_found(self, operation: &str) -> Result<Option<T>, Fault> {
        match self.of(operation) {
            Err(fault) if fault.kind == FaultKind::NotFound => Ok(None),
            answer => answer.map(Some),
        }
    }

    /// As [`of`](Self::of), for a later call of one observation. If that finds nothing, the
    /// resource changed between the calls, and is best read again.
    fn further(self, operation: &str) -> Result<T, Fault> {
        let changed =
            || Fault::new(FaultKind::Unanswered, operation, "it changed while being read");
        self.if_found(operation)?.ok_or_else(changed)
    }
}

impl<T, E> Answer<T> for Result<T, SdkError<E, HttpResponse>>
where
    E: ProvideErrorMetadata + Error + 'static,
{
    fn of(self, operation: &str) -> Result<T, Fault> {
        let answer = self.map_err(|error| {
            let (kind, message) = classify(&error);
            Fault::new(kind, operation, message)
        });
        let outcome = answer.as_ref().err().map(|fault| fault.kind);
        crate::metrics::count(operation, outcome);
        tracing::debug!(operation, ?outcome, "called AWS");
        answer
    }
}

fn classify<E>(error: &SdkError<E, HttpResponse>) -> (FaultKind, String)
where
    E: ProvideErrorMetadata + Error + 'static,
{
    match error {
        SdkError::ServiceError(refusal) => {
            let (code, status) =
                (error.code().unwrap_or_default(), refusal.raw().status().as_u16());
            let message = match error.message().map(lasting) {
                Some(message) if !message.is_empty() => message.into(),
                _ => format!("{code} (HTTP {status})").trim().into(),
            };
            (kind_of(code, status), message)
        }
        SdkError::ConstructionFailure(_) => (FaultKind::Invalid, root_cause(error)),
        SdkError::TimeoutError(_) => (FaultKind::Unanswered, "no answer came in time".into()),
        _ if causes(error).any(|cause| cause.is::<CredentialsError>()) => {
            (FaultKind::Credentials, root_cause(error))
        }
        _ => (FaultKind::Unanswered, root_cause(error)),
    }
}

fn kind_of(code: &str, status: u16) -> FaultKind {
    match code.strip_suffix("Exception").unwrap_or(code) {
        "Throttling"
        | "Throttled"
        | "EC2Throttled"
        | "RequestThrottled"
        | "TooManyRequests"
        | "RequestLimitExceeded" => FaultKind::Throttled,
        "RequestTimeout" => FaultKind::Unanswered,
        "NoSuchEntity" | "Gateway.NotAttached" => FaultKind::NotFound,
        // EC2 says `RequestExpired` of a session that has ended.
        "AuthFailure"
        | "ExpiredToken"
        | "RequestExpired"
        | "InvalidClientTokenId"
        | "UnrecognizedClient"
        | "InvalidSignature"
        | "SignatureDoesNotMatch" => FaultKind::Credentials,
        "AccessDenied" | "UnauthorizedOperation" => FaultKind::Denied,
        "ResourceInUse"
        | "ResourceContention"
        | "ConcurrentTagAccess"
        | "Resource.AlreadyAssociated"
        | "DeleteConflict"
        | "DependencyViolation"
        | "IncorrectState"
        | "InstanceRefreshInProgress"
        | "ScalingActivityInProgress"
        | "IncorrectInstanceState"
        | "ConcurrentModification"
        | "EntityTemporarilyUnmodifiable"
        | "ResourcePropagationDelay" => FaultKind::Busy,
        // EC2 has a code for each type of resource, such as `InvalidVpcID.NotFound`.
        code if code.ends_with("NotFound") => FaultKind::NotFound,
        code if code.ends_with("LimitExceeded") => FaultKind::Quota,
        code if code.ends_with("CountExceeded") => FaultKind::Quota,
        // EC2 sends these as server errors, though it has plainly launched nothing.
        code if code.starts_with("Insufficient") && code.contains("Capacity") => FaultKind::Busy,
        // What is there already will show in a later read.
        code if code.ends_with("AlreadyExists") => FaultKind::Busy,
        code if code.ends_with(".InUse") || code.ends_with(".Duplicate") => FaultKind::Busy,
        _ => match status {
            429 => FaultKind::Throttled,
            401 | 403 => FaultKind::Denied,
            // A 404 without the service's own code is a proxy's, and proves no absence.
            404 | 408 | 500.. => FaultKind::Unanswered,
            _ => FaultKind::Invalid,
        },
    }
}

/// A message without what differs on every call, which would rewrite a status each time.
fn lasting(message: &str) -> &str {
    if message.starts_with("Signature expired") || message.starts_with("Signature not yet current")
    {
        return "this machine's clock is too far from AWS's";
    }
    // EKS passes on other services' errors with a request ID, and EC2 encrypts why it denies.
    let trailers = [" (Service: ", " Encoded authorization failure message: "];
    trailers.iter().fold(message, |text, trailer| text.split(trailer).next().unwrap_or(text))
}

/// The first item that is `wanted`, for which no more pages are read than it takes. Any page may
/// be empty while more are to come.
pub(crate) async fn first<T, E>(
    mut items: PaginationStream<Result<T, E>>,
    mut wanted: impl FnMut(&T) -> bool,
) -> Result<Option<T>, E> {
    while let Some(item) = items.try_next().await? {
        if wanted(&item) {
            return Ok(Some(item));
        }
    }
    Ok(None)
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |error| (*error).source())
}

/// The innermost error, which is the one that says what happened.
pub(crate) fn root_cause(error: &(dyn Error + 'static)) -> String {
    causes(error).last().map(ToString::to_string).unwrap_or_default()
}

/// A part of an answer that is always there, though the SDK's types allow it not to be.
pub(crate) fn required<T>(value: Option<T>, operation: &str) -> Result<T, Fault> {
    value.ok_or_else(|| Fault::new(FaultKind::Unanswered, operation, "the answer was incomplete"))
}

/// An ARN from an answer.
pub(crate) fn arn(text: Option<&str>, operation: &str) -> Result<Arn, Fault> {
    required(text.and_then(Arn::parse), operation)
}

/// A number for a request. One too large for the SDK is left for AWS to refuse.
pub(crate) fn int32(number: i64) -> i32 {
    number.try_into().unwrap_or(i32::MAX)
}

/// A time in whole seconds, as a status keeps it.
pub(crate) fn timestamp(time: &DateTime) -> Option<Timestamp> {
    Timestamp::from_second(time.secs()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_services_own_code_proves_absence() {
        assert_eq!(kind_of("ResourceNotFoundException", 404), FaultKind::NotFound);
        assert_eq!(kind_of("NoSuchEntity", 404), FaultKind::NotFound);
        assert_eq!(kind_of("InvalidVpcID.NotFound", 400), FaultKind::NotFound);
        assert_eq!(kind_of("", 404), FaultKind::Unanswered);
    }

    #[test]
    fn throttling_is_known_under_any_name() {
        assert_eq!(kind_of("Throttling", 400), FaultKind::Throttled);
        assert_eq!(kind_of("TooManyRequestsException", 429), FaultKind::Throttled);
        assert_eq!(kind_of("RequestLimitExceeded", 503), FaultKind::Throttled);
        assert_eq!(kind_of("SlowDown", 429), FaultKind::Throttled);
    }

    #[test]
    fn an_error_is_known_by_its_name_whatever_its_status() {
        let sorts = [
            (FaultKind::Busy, "AlreadyExists EntityAlreadyExists RouteAlreadyExists"),
            (FaultKind::Busy, "InvalidLaunchTemplateName.AlreadyExistsException"),
            (FaultKind::Busy, "ResourceContention InsufficientCapacityOnHost"),
            (FaultKind::Credentials, "RequestExpired ExpiredTokenException"),
            (
                FaultKind::Quota,
                "LimitExceeded ResourceLimitExceededException ResourceCountExceeded",
            ),
            (FaultKind::Throttled, "RequestThrottled EC2ThrottledException"),
            (FaultKind::Unanswered, "RequestTimeout RequestTimeoutException"),
        ];
        for (kind, codes) in sorts {
            for code in codes.split(' ') {
                assert_eq!([400, 500].map(|status| kind_of(code, status)), [kind; 2], "{code}");
            }
        }
    }

    #[test]
    fn what_differs_on_every_call_stays_out_of_the_message() {
        let message = "No such subnet (Service: AmazonEC2; Status Code: 400; Request ID: 1f)";
        assert_eq!(lasting(message), "No such subnet");
        assert_eq!(lasting("Denied. Encoded authorization failure message: j4x3"), "Denied.");
        let late = |time| format!("Signature expired: 20260101T000000Z is now earlier than {time}");
        assert_eq!(lasting(&late("20260101T001000Z")), lasting(&late("20260101T002000Z")));
    }
}
