//! The record of a group's launches and terminations.

use serde_json::{Value, json};

use super::Fleet;
use crate::autoscaling::{GROUP, Group, paging};
use crate::context::Context;
use crate::iam::date;
use crate::wire::{Answer, Input};

const KEPT: usize = 40;

impl Fleet {
    /// Records an activity, which has failed if there is a `failure`, and gives its description.
    pub(super) fn record(
        &mut self,
        cx: &mut Context,
        group: &Group,
        (description, cause): (String, &str),
        failure: Option<&str>,
    ) -> Value {
        let now = date(cx.now());
        let activity = json!({
            "ActivityId": cx.fresh_uuid(),
            GROUP: group.name,
            "Cause": format!("At {now} {cause}."),
            "Description": description,
            "EndTime": now,
            "Progress": 100,
            "StartTime": now,
            "StatusCode": if failure.is_some() { "Failed" } else { "Successful" },
            "StatusMessage": failure,
        });
        self.activities.truncate(KEPT - 1);
        self.activities.push_front(activity.clone());
        activity
    }
}

/// One page of `items` under `member`, of those whose `id` is listed in the parameter `ids`.
pub(super) fn page(
    input: &Input,
    (member, usual_size): (&str, usize),
    (id, ids): (&str, &str),
    items: impl Iterator<Item = Value>,
) -> Answer {
    let ids = input.list::<Value>(ids)?;
    let listed = items.filter(|it| ids.is_empty() || ids.contains(&it[id]));
    // Newer items come in front, so a later page may repeat one but misses none.
    let keyed = listed.enumerate().map(|(place, it)| (format!("{place:04}"), it));
    let (items, next) = paging(usual_size).cut(input, keyed)?;
    Ok(json!({member: items, "NextToken": next}))
}

pub fn describe(cx: &mut Context, input: &Input) -> Answer {
    let activities = super::find(cx, input)?.activities.iter().cloned();
    page(input, ("Activities", 100), ("ActivityId", "ActivityIds"), activities)
}
