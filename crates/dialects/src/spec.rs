//! Reading a spec, in any dialect.

use kedge_api::{Object, Spec};
use kedge_plan::{Arn, Cause, Code, Pending};

/// The spec, if each value has the right type.
pub(crate) fn spec_of<S: Spec>(object: &Object) -> Pending<S> {
    S::of(object).map_err(|error| {
        Code::InvalidSpec.because(format!("it cannot be read: {}", error.reason)).at(&error.path)
    })
}

/// The first error that `validate` would report: nothing has checked what came through kubectl.
pub(crate) fn checked(object: &Object) -> Pending<()> {
    kedge_api::check(object).into_iter().find(|it| it.is_error()).map_or(Ok(()), |problem| {
        let cause = Code::InvalidSpec.because(problem.message).fix(problem.fix);
        Err(cause.at(&problem.path.to_string()))
    })
}

/// The wait for an error in another object, which shows the details itself.
pub(crate) fn faulty(other: &Object, cause: &Cause) -> Cause {
    let key = other.key();
    cause
        .code()
        .because(format!("{key} has an error: {}", cause.message()))
        .fix(format!("see {key}"))
}

/// Text that is set and not empty: AWS does not tell the two apart.
pub(crate) fn text(value: &Option<String>) -> Option<String> {
    value.clone().filter(|text| !text.is_empty())
}

pub(crate) fn arn(text: &str) -> Pending<Arn> {
    Arn::parse(text).ok_or_else(|| Code::InvalidSpec.because(format!("{text} is not an ARN")))
}
