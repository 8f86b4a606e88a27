//! What a restart changes, and how soon the new controller acts on an edit.

use kedge_sandbox::Call;

use super::tally;
use crate::figure::{Section, Target};
use crate::recording::Recording;

pub fn report(recording: &Recording, section: &mut Section) {
    let mut mutations = Vec::from_iter(recording.calls.iter().filter(|it| it.mutating));
    let edit = mutations.iter().position(|it| recording.edit.is_set_by(it));
    let acted = edit.map_or(f64::NAN, |it| recording.seconds_to(mutations.remove(it).time));
    section.judge("from the start to an edit's mutation, s", acted, Target::AtMost(15.0));

    let watched = recording.calls.last().map_or(0.0, |it| recording.seconds_to(it.time));
    let measure = format!("other mutations in the first {watched:.0} s");
    section.judge(measure, mutations.len() as f64, Target::AtMost(0.0));
    for (action, count) in tally(mutations.into_iter().map(Call::action)) {
        section.note(format!("  {action}"), count);
    }
}
