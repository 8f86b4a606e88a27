//! The life of a call: who made it, what goes wrong with it, what it does, and what is kept of it.

use std::collections::BTreeMap;
use std::io;

use bytes::Bytes;
use http::{Request, Response};
use jiff::{SignedDuration, Timestamp};

use crate::call::CallLog;
use crate::context::Context;
use crate::fault::Faults;
use crate::state::{Journal, MAX_LAG, World};
use crate::throttle::Buckets;
use crate::wire::{Answer, ApiError, Handler, Input, Protocol, Scope};
use crate::{Call, Config, Effect, Outcome, ec2, entropy, sts, token};

/// What comes back from a request.
#[derive(Debug)]
pub enum Reply {
    /// An answer, which may be an AWS error.
    Response(Response<Bytes>),
    /// The connection drops without an answer.
    Lost,
    /// The connection stays open, and no answer ever comes.
    Hang,
}

/// The state behind a [`Sandbox`](crate::Sandbox).
pub struct Cloud {
    pub config: Config,
    pub world: World,
    pub faults: Faults,
    pub log: CallLog,
    pub now: Timestamp,
    /// The keys of the clusters whose APIs have been called, by the IDs that callers gave.
    pub endpoints: BTreeMap<String, String>,
    buckets: Buckets,
    journal: Option<Journal>,
}

impl Cloud {
    pub fn new(config: Config, world: World, now: Timestamp, journal: Option<Journal>) -> Self {
        let faults = Faults::new(config.seed);
        Self {
            config,
            world,
            faults,
            log: CallLog::default(),
            now,
            endpoints: BTreeMap::new(),
            buckets: Buckets::default(),
            journal,
        }
    }

    /// Reads the clock, and lets everything happen that was due by then, each at its own time.
    pub fn catch_up(&mut self) -> io::Result<()> {
        self.now = self.now.max((self.config.clock)());
        while let Some(due) = self.world.take_due(self.now) {
            due.event.happen(&mut self.world, &mut self.faults, &self.config, due.at);
            self.commit(due.at)?;
        }
        self.commit(self.now)
    }

    /// Ends the open transaction: kept if it can be saved, and undone if not.
    pub fn commit(&mut self, at: Timestamp) -> io::Result<()> {
        if let Some(journal) = &mut self.journal {
            journal.save(&mut self.world, self.now).inspect_err(|_| self.world.roll_back())?;
        }
        self.world.commit(at);
        Ok(())
    }

    pub fn handle(&mut self, request: &Request<Bytes>) -> Reply {
        if let Some(reply) = self.on_premises(request) {
            return reply;
        }
        if let Some((cluster, path)) = crate::kubernetes::addressee(request) {
            return self.kubernetes(cluster, path, request);
        }
        let id = entropy::uuid(&format!("request/{}/{}", self.config.seed, self.log.next_seq()));
        let refuse =
            |protocol: Protocol, error| Reply::Response(protocol.encode("", &id, Err(error)));
        let addressed = Scope::of(request).and_then(|it| Ok((Protocol::of(&it.service)?, it)));
        let (protocol, scope) = match addressed {
            Ok(addressed) => addressed,
            Err(error) => return refuse(Protocol::guess(request), error),
        };
        let decoded = match protocol.decode(request) {
            Ok(decoded) => decoded,
            Err(error) => return refuse(protocol, error),
        };
        if let Err(error) = self.catch_up() {
            return refuse(protocol, unsaved(protocol, &error));
        }
        let mut call = Call {
            seq: self.log.next_seq(),
            time: self.now,
            account: sts::account_of(&self.world, &scope.access_key),
            access_key: scope.access_key,
            region: scope.region,
            service: scope.service,
            operation: decoded.operation.to_owned(),
            mutating: decoded.is_mutating(),
            resource: decoded.resource,
            parameters: decoded.parameters,
            outcome: Outcome::Lost,
        };
        let effect = self.faults.strike(&call, |effect| on_the_wire(effect, &call));
        let reply = match self.answer(&call, protocol, decoded.handler, effect.as_ref()) {
            Some(answer) => {
                call.outcome = match &answer {
                    Ok(_) => Outcome::Ok,
                    Err(error) => Outcome::Error(error.code.to_owned()),
                };
                Reply::Response(protocol.encode(&call.operation, &id, answer))
            }
            None if effect == Some(Effect::Hang) => Reply::Hang,
            None => Reply::Lost,
        };
        self.log.record(call, self.config.call_log_limit);
        reply
    }

    /// What the caller gets to see, if anything.
    fn answer(
        &mut self,
        call: &Call,
        protocol: Protocol,
        handler: Handler,
        effect: Option<&Effect>,
    ) -> Option<Answer> {
        let failure = || protocol.failed("The request failed because of an internal error.");
        let refusal = match effect {
            Some(Effect::LoseRequest | Effect::Hang) => return None,
            Some(Effect::Throttle) => Some(protocol.throttled(false)),
            Some(Effect::TooManyRequests) => Some(protocol.throttled(true)),
            Some(Effect::ErrorBefore) => Some(failure()),
            Some(Effect::AccessDenied) => {
                Some(protocol.denied(sts::denial(&self.world, call), call.seq))
            }
            _ => (!self.admit(call)).then(|| protocol.throttled(false)),
        };
        if let Some(error) = refusal {
            return Some(Err(error));
        }
        let answer = self.run(call, protocol, handler, effect == Some(&Effect::StaleRead));
        match effect {
            Some(Effect::LoseReply) => None,
            Some(Effect::ErrorAfter) => Some(Err(failure())),
            _ => Some(answer),
        }
    }

    fn admit(&mut self, call: &Call) -> bool {
        let Some(limit) = self.config.rate_limit else { return true };
        let (shared_by, limit) = match call.service.as_str() {
            "ec2" => (&call.operation, limit.for_ec2(call.mutating)),
            _ => (&call.service, limit),
        };
        self.buckets.admit(
            format!("{}/{}/{shared_by}", call.account, call.region),
            limit,
            call.time,
        )
    }

    /// How far behind a stale read is.
    pub fn lag(&self, call: &Call) -> SignedDuration {
        let draw = entropy::fraction(&format!("lag/{}/{}", self.config.seed, call.seq));
        MAX_LAG.mul_f64(0.1 + 0.9 * draw)
    }

    fn run(&mut self, call: &Call, protocol: Protocol, handler: Handler, stale: bool) -> Answer {
        if stale {
            let lag = self.lag(call);
            self.world.tables().into_iter().for_each(|(_, table)| table.rewind(call.time, lag));
        }
        let Self { world, faults, config, .. } = self;
        let mut input = Input::new(&call.parameters, protocol);
        let shortens = |effect: &Effect| (*effect == Effect::ShortPages).then_some(());
        input.has_short_pages = !call.mutating && faults.strike(call, shortens).is_some();
        let mut cx = Context { world, faults, config, call };
        let serve = if matches!(protocol, Protocol::Ec2(_)) { ec2::serve } else { token::once };
        let answer = serve(&mut cx, &input, handler);
        if stale || answer.is_err() {
            self.world.roll_back();
        }
        self.commit(call.time).map_err(|error| unsaved(protocol, &error))?;
        answer
    }
}

/// The effect, if it is one on the call itself. Operations look for the others themselves.
pub fn on_the_wire(effect: &Effect, call: &Call) -> Option<Effect> {
    let applies = match effect {
        Effect::Throttle
        | Effect::TooManyRequests
        | Effect::ErrorBefore
        | Effect::ErrorAfter
        | Effect::LoseRequest
        | Effect::LoseReply
        | Effect::Hang
        | Effect::AccessDenied => true,
        Effect::StaleRead => match call.service.as_str() {
            crate::VSPHERE => call.operation == "RetrievePropertiesEx",
            "sts" | crate::KUBERNETES | crate::ETCD => false,
            _ => !call.mutating && !call.region.is_empty(),
        },
        Effect::CreateFails { .. }
        | Effect::UpdateFails { .. }
        | Effect::KeepsVersion
        | Effect::Degraded { .. }
        | Effect::Patching { .. }
        | Effect::ShortPages
        | Effect::LeaksInterface
        | Effect::NoCapacity
        | Effect::BrokenImage { .. }
        | Effect::UpgradeInsight => false,
    };
    applies.then(|| effect.clone())
}

fn unsaved(protocol: Protocol, error: &io::Error) -> ApiError {
    protocol.failed(format!("The sandbox cannot save its state: {error}."))
}
