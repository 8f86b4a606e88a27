//! What an operation has to work with.

use jiff::{SignedDuration, Timestamp};

use crate::fault::Faults;
use crate::state::{Event, World};
use crate::{Call, Config, Outcome, Place, arn, entropy};

/// One call in progress. Its changes to the world are undone if the operation fails.
pub struct Context<'a> {
    pub world: &'a mut World,
    pub faults: &'a mut Faults,
    pub config: &'a Config,
    pub call: &'a Call,
}

impl Context<'_> {
    /// Lets AWS act by itself on the instance or group with this key, as if in a call of
    /// `RunInstances` that is not logged. `deed` gets the name at the end of the key.
    pub fn unprompted<T>(
        world: &mut World,
        faults: &mut Faults,
        config: &Config,
        key: &str,
        time: Timestamp,
        deed: impl FnOnce(&mut Context, &str) -> T,
    ) -> T {
        let Place { account, region } = Place::of_key(key);
        let call = Call {
            seq: world.next_serial(),
            time,
            access_key: String::new(),
            account,
            region,
            service: "ec2".to_owned(),
            operation: "RunInstances".to_owned(),
            resource: key.splitn(3, '/').last().unwrap_or_default().to_owned(),
            mutating: true,
            parameters: serde_json::Value::Null,
            outcome: Outcome::Ok,
        };
        deed(&mut Context { world, faults, config, call: &call }, &call.resource)
    }

    pub fn now(&self) -> Timestamp {
        self.call.time
    }

    pub fn partition(&self) -> &'static str {
        arn::partition_of(&self.call.region)
    }

    pub fn place(&self) -> Place {
        Place { account: self.call.account.clone(), region: self.call.region.clone() }
    }

    /// The key of `name` in the caller's account and region.
    pub fn key(&self, name: &str) -> String {
        format!("{}/{}/{name}", self.call.account, self.call.region)
    }

    /// The key of an IAM entity in the caller's account.
    pub fn iam_key(&self, name: &str) -> String {
        arn::iam_key(self.partition(), &self.call.account, name)
    }

    /// The ARN of `resource` in the service that was called.
    pub fn arn(&self, resource: &str) -> String {
        let Call { service, account, region, .. } = self.call;
        let region = if service == "iam" { "" } else { region };
        format!("arn:{}:{service}:{region}:{account}:{resource}", self.partition())
    }

    /// Hexadecimal digits that were not handed out before.
    pub fn fresh_hex(&mut self, digits: usize) -> String {
        entropy::hex(&format!("{}/{}", self.config.seed, self.world.next_serial()), digits)
    }

    /// A UUID that was not handed out before.
    pub fn fresh_uuid(&mut self) -> String {
        entropy::uuid(&self.fresh_hex(32))
    }

    /// Has `event` happen once `delay` has passed.
    pub fn after(&mut self, delay: SignedDuration, event: impl Into<Event>) {
        let event = event.into();
        let haste = if matches!(event, Event::Eks(_)) { self.config.haste.get() } else { 1 };
        let at = self.now().checked_add(delay / i32::from(haste)).unwrap_or(Timestamp::MAX);
        self.world.schedule(at, event);
    }
}
