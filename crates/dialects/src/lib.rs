//! Translation between manifests and resources.
//!
//! A dialect does two things, both pure: it lowers an object to the resources that it wants, and
//! it words the model's report as that dialect's status. It decides nothing about the cloud.

mod ack;
mod anywhere;
mod capi;
mod context;
mod hosting;
mod spec;
mod terms;

use jiff::Timestamp;
use kedge_api::summary::{self, Summary};
use kedge_api::{GroupKind, Object, ObjectKey, annotations, kinds};
use kedge_plan::{Access, Cause, Claim, Declaration, Pending, Report, Terms, Want};
use serde_json::{Map, Value};

pub use ack::import::{Imported, Inventory, import};
pub use context::{Context, Defaults, Objects};

/// How one kind is translated.
struct Translator {
    kind: GroupKind,
    lower: fn(&Object, &Context) -> Lowered,
    status: fn(&Object, &Report, Timestamp) -> Map<String, Value>,
    amend: fn(&mut Object, &Report),
}

/// The part of a [`Declaration`] that depends on the dialect.
struct Lowered {
    access: Pending<Access>,
    terms: Terms,
    claims: Vec<Claim>,
    /// Why the claims may be incomplete.
    unsure: Option<Cause>,
    /// The object that is being deleted, and that this one goes with.
    goes_with: Option<ObjectKey>,
}

impl Lowered {
    /// An object that is one resource.
    fn single(access: Pending<Access>, terms: Terms, claim: Claim) -> Self {
        Self { access, terms, claims: vec![claim], unsure: None, goes_with: None }
    }
}

fn translator(object: &Object) -> Option<&'static Translator> {
    let key = object.key();
    ack::KINDS.iter().chain(capi::KINDS).chain(anywhere::KINDS).find(|it| key.is(it.kind))
}

/// What an object wants; `None` for one that Kedge does not manage.
pub fn declare(object: &Object, context: &Context) -> Option<Declaration> {
    let lower = translator(object).filter(|_| kinds::is_managed(object))?.lower;
    let lowered = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        match hosting::would_end_kedge(object, context) {
            true => hosting::held_back(context),
            false => lower(object, context),
        }
    }));
    let Lowered { access, terms, claims, unsure, goes_with } = lowered.unwrap_or_else(|panic| {
        // Without credentials nothing is done, not even to what the record shows.
        let cause = Cause::from_panic(&*panic);
        let claim = Claim::nameless(Claim::MAIN, Want::Broken(cause.clone()));
        let unsure = Some(cause.clone());
        Lowered { unsure, ..Lowered::single(Err(cause), Terms::default(), claim) }
    });
    let releasing = terms.releasing || object.annotation(annotations::RELEASING).is_some();
    let (terms, goes_with) = (Terms { releasing, ..terms }, goes_with.filter(|_| !releasing));
    Some(Declaration {
        object: object.key(),
        uid: object.metadata.uid.clone().unwrap_or_default(),
        revision: summary::revision(object),
        deleting: object.is_deleting() || goes_with.is_some(),
        goes_with,
        record: object.annotation(annotations::RECORD).map(str::to_owned),
        waits: Summary::of(object).map(|summary| summary.waits).unwrap_or_default(),
        access,
        terms,
        claims,
        unsure,
    })
}

/// What an object refers to, whether or not that exists.
pub fn references(object: &Object) -> Vec<ObjectKey> {
    capi::references(object).into_iter().chain(anywhere::endpoint::address(object)).collect()
}

/// Whether an object needs credentials for AWS, for itself or for the others of its cluster.
pub fn is_on_aws(object: &Object) -> bool {
    let key = object.key();
    let is_acks = ack::KINDS.iter().any(|translator| key.is(translator.kind));
    is_acks || key.is(<kedge_api::capi::ControlPlaneSpec as kedge_api::Spec>::KIND)
}

/// The status that an object should have. It equals the stored one unless something has changed.
pub fn status(object: &Object, report: &Report, now: Timestamp) -> Value {
    translator(object).map_or(Value::Null, |it| (it.status)(object, report, now).into())
}

/// Fills in what the dialect's contract has the controller write outside the status.
pub fn amend(object: &mut Object, report: &Report) {
    if let Some(translator) = translator(object) {
        (translator.amend)(object, report);
    }
}

/// The fields of a value that serialises as an object.
fn fields(value: impl serde::Serialize) -> Map<String, Value> {
    match serde_json::to_value(value) {
        Ok(Value::Object(fields)) => fields,
        _ => Map::new(),
    }
}
