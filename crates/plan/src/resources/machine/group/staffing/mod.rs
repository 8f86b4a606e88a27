//! The planner of a group: it heals, then rolls and scales, and has the MachineSets mirror that.

mod adopting;
mod governing;
mod healing;
mod mirror;
mod repairs;

use kedge_api::{Object, ObjectKey};

pub use self::governing::{Quorum, Remedy};
use super::bounds::{Bounds, Fitness};
use super::member::Member;
use super::objects::Workshop;
use super::{Blueprint, Edit, Group, WantedGroup, Write};
use crate::resources::machine::{DISMISSED, Setbacks};
use crate::resources::workload::Nodes;
use crate::{Code, Pending, Planner, Step, Tags, Verb};

/// The note of how many names the group has given out.
const NAMED: &str = "named";

/// Why a machine is dismissed that is not replaced.
const SURPLUS: &str = "surplus";

/// The most steps for Machines in one pass. Each is written to the record, which has to fit into
/// an annotation.
const MOST_STEPS: usize = 100;

/// One pass over a group.
struct Staffing<'a, 'p> {
    group: &'a Group,
    wanted: &'a WantedGroup,
    shop: Workshop<'a>,
    cx: &'a mut Planner<'p, Group>,
    /// The Machines that stay, in the order in which they would go.
    staying: Vec<Member<'a>>,
    leaving: Vec<Member<'a>>,
    /// The steps for Machines, which follow those for their sets.
    steps: Vec<Step<Vec<Write>>>,
}

pub(super) fn plan(group: &Group, wanted: &WantedGroup, cx: &mut Planner<Group>) -> Pending<()> {
    let view = cx.view;
    let shop = Workshop { group: view.object(), owner: cx.owner, wanted };
    if adopting::adopt(group, &shop, cx)? {
        return Ok(());
    }
    let members = group.machines.iter().map(|it| Member::of(it, wanted, view));
    let mut members = members.collect::<Pending<Vec<_>>>()?;
    let order = wanted.deletion.as_ref().and_then(|it| it.order.as_deref());
    members.sort_by_cached_key(|it| it.rank(order));
    let (leaving, staying) = members.into_iter().partition(Member::is_leaving);
    wanted.rollout_after.into_iter().for_each(|time| cx.wake_at(time));
    Staffing { group, wanted, shop, cx, staying, leaving, steps: Vec::new() }.run()
}

impl<'a> Staffing<'a, '_> {
    fn run(mut self) -> Pending<()> {
        let target = self.wanted.blueprint.as_ref().map(|it| (it, self.set_for(it)));
        let mut made = 0;
        self.finish_dismissals();
        match (&target, &self.wanted.quorum) {
            (Some((blueprint, _)), Some(quorum)) => self.govern(quorum, blueprint)?,
            (None, Some(_)) => {}
            (Some((blueprint, set)), None) => {
                let set = &set
                    .as_ref()
                    .map_or(self.shop.group.name.clone(), |it| it.metadata.name.clone());
                made = self.reattach(blueprint, set)?;
                if made == 0 {
                    let setbacks = self.heal(blueprint)?;
                    self.shrink()?;
                    made = self.hire(self.room(), blueprint, set, &setbacks, &Tags::new())?;
                    self.complete(blueprint, set)?;
                }
            }
            (None, None) => self.shrink()?,
        }
        for member in &self.staying {
            let moved = target.as_ref().and_then(|(_, set)| self.rehome(member, set.as_ref()?));
            let kept_up = || update(member.object, &self.shop.kept_up(member.object));
            self.steps.extend(moved.or_else(kept_up));
        }
        self.mirror(target.and_then(|(_, set)| set), made);
        self.explain();
        self.steps.truncate(MOST_STEPS);
        // A plan shows the group as new only while it has no machines.
        let verb =
            |step: &Step<_>| if self.group.machines.is_empty() { Verb::Create } else { step.verb };
        self.steps.into_iter().for_each(|step| self.cx.step(Step { verb: verb(&step), ..step }));
        Ok(())
    }

    fn bounds(&self) -> Bounds {
        let WantedGroup { replicas, roll, held_surge, .. } = *self.wanted;
        Bounds { replicas, roll, held_surge }
    }

    fn has_machine(&self, name: &str) -> bool {
        self.group.machines.iter().any(|it| it.metadata.name == name)
    }

    fn shrink(&mut self) -> Pending<()> {
        let surplus = self.bounds().surplus(&Vec::from_iter(self.staying.iter().map(|it| it.seat)));
        if !surplus.is_empty() {
            // An autoscaler marks a Machine and then lowers the count, and the watch may show the
            // second write before the first.
            self.cx.view.refresh([self.cx.id], self.cx.scratch.edited_at)?;
        }
        for (place, member) in std::mem::take(&mut self.staying).into_iter().enumerate() {
            match (surplus.contains(&place), member.seat.is_current) {
                (false, _) => self.staying.push(member),
                (true, true) => self.dismiss(member, SURPLUS, "is one too many"),
                (true, false) => self.dismiss(member, "outdated", "is outdated"),
            }
        }
        Ok(())
    }

    fn dismiss(&mut self, member: Member<'a>, reason: &str, remark: &str) {
        // Whatever a step rests on is read afresh before it runs, and this rests on the Nodes.
        let _ = Nodes::of(&self.wanted.cluster, self.cx.view);
        let key = &member.key;
        let writes = vec![
            Write::Edit(key.clone(), Edit::annotating(DISMISSED, reason)),
            Write::Delete(key.clone()),
        ];
        let step = Step::new(format!("drain and delete {key}, which {remark}"), writes, Vec::new());
        self.steps.push(Step {
            verb: if reason == SURPLUS { Verb::Update } else { Verb::Replace },
            ..step
        });
        self.leaving.push(member);
    }

    fn room(&self) -> usize {
        let seats = Vec::from_iter(self.staying.iter().map(|it| it.seat));
        self.bounds().room(&seats, self.leaving.len()).min(MOST_STEPS)
    }

    /// Makes as many machines as there is room for, or just one while they keep failing.
    fn hire(
        &mut self,
        mut room: usize,
        blueprint: &Blueprint,
        set: &str,
        setbacks: &Setbacks,
        marks: &Tags,
    ) -> Pending<usize> {
        let now = self.cx.view.now();
        if let Some(due) = setbacks.next_trial().filter(|_| !self.is_proven(setbacks)) {
            let is_on_trial = |it: &Member| it.seat.is_current && setbacks.is_tested_by(it.made_at);
            let allowed = usize::from(now >= due && !self.staying.iter().any(is_on_trial));
            if room > allowed {
                self.cx.wait(setbacks.cause(now));
                self.cx.wake_at(due);
                room = allowed;
            }
        }

        let names = (self.next_serial(set)?..).map(|serial| self.shop.name(set, serial));
        let free = names.filter(|name| !name.as_ref().is_ok_and(|name| self.has_machine(name)));
        for name in free.take(room).collect::<Pending<Vec<_>>>()? {
            let objects = self.shop.machine(&name, set, blueprint, &blueprint.digest, marks);
            self.steps.push(create(objects, self.shop.set_key(set), ""));
        }
        Ok(room)
    }

    /// A name is used up once its Machine has been seen, so a lost write is repeated as it was.
    fn next_serial(&mut self, set: &str) -> Pending<u64> {
        let mut serial = self.cx.recall(NAMED).unwrap_or(0);
        while self.has_machine(&self.shop.name(set, serial)?) {
            serial += 1;
        }
        self.cx.note(NAMED, serial);
        Ok(serial)
    }

    /// Says what the group waits for, by the Machine that has the most to say.
    fn explain(&mut self) {
        let (view, replicas) = (self.cx.view, self.wanted.replicas);
        let is_in_the_way = |it: &&Member| it.seat.is_pinned && !it.seat.is_current;
        if let Some(Member { key, .. }) =
            self.wanted.roll.and(self.staying.iter().find(is_in_the_way))
        {
            let cause = Code::DeletionProtected
                .because(format!("{key} is outdated, and is protected or paused"));
            self.cx.wait(cause.fix(format!("remove that annotation from {key}")));
        }
        let is_done = |it: &&Member| {
            it.seat.fitness == Fitness::Available
                && (it.seat.is_current || self.wanted.roll.is_none())
        };
        let done = self.staying.iter().filter(is_done).count();
        let members = self.staying.iter().chain(&self.leaving).filter(|_| !view.is_prediction());
        if let Some(first) = view.most_pressing(members.map(|it| &it.key)) {
            let message = format!(
                "{done} of {replicas} machines are up to date and available; waiting for {}",
                first.object()
            );
            self.cx.wait(view.behind(first, Code::AwaitingMachines, &message));
        }
    }
}

/// Makes the first object under this owner, and the others under the first.
fn create(objects: Vec<Object>, owner: ObjectKey, remark: &str) -> Step<Vec<Write>> {
    let first = objects.first().map_or(owner.clone(), Object::key);
    let what = format!("create {first}{remark}");
    let owners = std::iter::once(owner).chain(std::iter::repeat(first));
    let writes = objects.into_iter().zip(owners).map(|(it, owner)| Write::Create(it.into(), owner));
    Step::new(what, writes.collect(), Vec::new())
}

fn update(before: &Object, after: &Object) -> Option<Step<Vec<Write>>> {
    let (key, (edit, changes)) = (before.key(), Edit::between(before, after));
    (before != after)
        .then(|| Step::new(format!("update {key}"), vec![Write::Edit(key, edit)], changes))
}

fn delete(object: &Object) -> Step<Vec<Write>> {
    Step::new(format!("delete {}", object.key()), vec![Write::Delete(object.key())], Vec::new())
}
