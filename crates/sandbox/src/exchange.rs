//! The life of a call to something other than AWS: its faults, its transaction and its log entry.

use bytes::Bytes;
use http::{HeaderValue, Response, StatusCode};
use serde_json::Value;

use crate::cloud::{Cloud, on_the_wire};
use crate::context::Context;
use crate::{Call, Effect, Outcome, Reply, vsphere};

/// What a call is logged as, and what faults select it by.
pub struct Subject {
    pub service: &'static str,
    /// The server that is called, which stands in the place of the account.
    pub server: String,
    pub operation: String,
    pub resource: String,
    pub mutating: bool,
    pub parameters: Value,
}

/// A refusal that a fault calls for.
#[derive(Clone, Copy)]
pub enum Trouble {
    Throttled,
    Failed,
    Denied,
}

/// An answer, with the name of its error if it is one.
pub struct Served {
    pub response: Response<Bytes>,
    pub error: Option<String>,
}

impl Served {
    pub fn new(status: u16, content_type: &'static str, body: impl Into<Bytes>) -> Self {
        let mut response = Response::new(body.into());
        *response.status_mut() = StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_REQUEST);
        response.headers_mut().insert("content-type", HeaderValue::from_static(content_type));
        Self { response, error: None }
    }

    pub fn json(status: u16, body: &Value) -> Self {
        Self::new(status, "application/json", body.to_string())
    }

    pub fn failing(self, error: impl Into<String>) -> Self {
        Self { error: Some(error.into()), ..self }
    }
}

impl Cloud {
    /// Runs a call unless a fault forbids it. What a refused call has changed is undone.
    pub fn exchange(
        &mut self,
        subject: Subject,
        refuse: impl Fn(Trouble) -> Served,
        run: impl FnOnce(&mut Context) -> Served,
    ) -> Reply {
        let Subject { service, server, operation, resource, mutating, parameters } = subject;
        let mut call = Call {
            seq: self.log.next_seq(),
            time: self.now,
            access_key: String::new(),
            account: server,
            region: String::new(),
            service: service.to_owned(),
            operation,
            resource,
            mutating,
            parameters,
            outcome: Outcome::Lost,
        };
        let effect = self.faults.strike(&call, |effect| on_the_wire(effect, &call));
        let served = match effect {
            Some(Effect::LoseRequest | Effect::Hang) => None,
            Some(Effect::Throttle | Effect::TooManyRequests) => Some(refuse(Trouble::Throttled)),
            Some(Effect::ErrorBefore) => Some(refuse(Trouble::Failed)),
            Some(Effect::AccessDenied) => Some(refuse(Trouble::Denied)),
            _ => {
                let lag = (effect == Some(Effect::StaleRead)).then(|| self.lag(&call));
                let Self { world, faults, config, .. } = self;
                lag.inspect(|lag| vsphere::lag_behind_hosts(world, call.time, *lag));
                let served = run(&mut Context { world, faults, config, call: &call });
                lag.inspect(|_| vsphere::catch_up_with_hosts(world));
                if served.error.is_some() {
                    self.world.roll_back();
                }
                let is_saved = self.commit(call.time).is_ok();
                match effect {
                    Some(Effect::LoseReply) => None,
                    _ if is_saved && effect != Some(Effect::ErrorAfter) => Some(served),
                    _ => Some(refuse(Trouble::Failed)),
                }
            }
        };
        if let Some(served) = &served {
            call.outcome = served.error.clone().map_or(Outcome::Ok, Outcome::Error);
        }
        self.log.record(call, self.config.call_log_limit);
        match served {
            Some(served) => Reply::Response(served.response),
            None if effect == Some(Effect::Hang) => Reply::Hang,
            None => Reply::Lost,
        }
    }
}
