//! Client tokens, which make a call safe to repeat.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::context::Context;
use crate::state::{Event, Row};
use crate::wire::{Answer, Handler, Input};

const LIFETIME: SignedDuration = SignedDuration::from_hours(24);

/// The first successful call that carried a token.
#[derive(Clone, Serialize, Deserialize)]
pub struct Receipt {
    parameters: Value,
    output: Value,
}

impl Row for Receipt {}

/// Runs `handler`, unless the call repeats one that succeeded: that gets the first answer again,
/// whatever has become of the resource since.
pub fn once(cx: &mut Context, input: &Input, handler: Handler) -> Answer {
    let Some(token) = input.text("clientRequestToken") else { return handler(cx, input) };
    if !(33..=64).contains(&token.len()) || !token.is_ascii() {
        return Err(input.invalid("The client request token must be 33 to 64 ASCII characters."));
    }
    let key = cx.key(&format!("{}/{token}", cx.call.operation));
    match cx.world.receipts.get(&key) {
        Some(first) if first.parameters == cx.call.parameters => Ok(first.output.clone()),
        Some(_) => Err(input.invalid("The client request token was used with other parameters.")),
        None => {
            let output = handler(cx, input)?;
            let receipt =
                Receipt { parameters: cx.call.parameters.clone(), output: output.clone() };
            cx.world.receipts.insert(key.clone(), receipt);
            cx.after(LIFETIME, Event::TokenExpired(key));
            Ok(output)
        }
    }
}
