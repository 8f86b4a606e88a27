//! The planner of a group: it heals, then rolls and scales, and has the MachineSets mirror that.

use std::collections::BTreeMap;

use kedge_api::capi::{MachineDeploymentSpec, annotations, labels};
use kedge_api::{Object, Spec};

use super::bounds::{Bounds, Fitness};
use super::member::Member;
use super::objects::Workshop;
use super::{Blueprint, Edit, Group, SEARCHED, WantedGroup, Write};
use crate::resources::child::Child;
use crate::resources::machine::{BLUEPRINT, DISMISSED, Setbacks, Stage, Tally};
use crate::resources::workload::Nodes;
use crate::{Code, Pending, Planner, Step, Verb};

/// The note of how many names the group has given out.
const NAMED: &str = "named";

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
    let members = group.machines.iter().map(|it| Member::of(it, wanted, view));
    let mut members = members.collect::<Pending<Vec<_>>>()?;
    let order = wanted.deletion.as_ref().and_then(|it| it.order.as_deref());
    members.sort_by_cached_key(|it| it.rank(order));
    let (leaving, staying) = members.into_iter().partition(Member::is_leaving);
    let shop = Workshop { group: view.object(), owner: cx.owner, wanted };
    wanted.rollout_after.into_iter().for_each(|time| cx.wake_at(time));
    Staffing { group, wanted, shop, cx, staying, leaving, steps: Vec::new() }.run()
}

impl<'a> Staffing<'a, '_> {
    fn run(mut self) -> Pending<()> {
        let target = self.wanted.blueprint.as_ref().map(|it| (it, self.set_for(it)));
        let mut made = 0;
        self.finish_dismissals();
        match &target {
            Some((blueprint, set)) => {
                let set = &set
                    .as_ref()
                    .map_or(self.shop.group.name.clone(), |it| it.metadata.name.clone());
                made = self.reattach(blueprint, set);
                if made == 0 {
                    let setbacks = self.heal(blueprint)?;
                    self.shrink();
                    made = self.grow(blueprint, set, &setbacks)?;
                    self.complete(blueprint, set)?;
                }
            }
            None => self.shrink(),
        }
        for member in &self.staying {
            self.steps.extend(update(member.object, &self.shop.kept_up(member.object)));
        }
        self.mirror(target.and_then(|(_, set)| set), made);
        self.explain();
        self.steps.into_iter().for_each(|step| self.cx.step(step));
        Ok(())
    }

    fn bounds(&self) -> Bounds {
        Bounds { replicas: self.wanted.replicas, roll: self.wanted.roll }
    }

    /// The MachineSet of a deployment that new machines go into, whether or not it exists.
    fn set_for(&self, blueprint: &Blueprint) -> Option<Object> {
        let fits =
            |it: &&Object| !it.is_deleting() && it.annotation(BLUEPRINT) == Some(&blueprint.digest);
        let found = || self.group.sets.iter().find(fits).cloned();
        (self.shop.group.is(MachineDeploymentSpec::KIND))
            .then(|| found().unwrap_or_else(|| self.shop.set(blueprint, &self.group.sets)))
    }

    fn has_machine(&self, name: &str) -> bool {
        self.group.machines.iter().any(|it| it.metadata.name == name)
    }

    /// A crash can fall between the two writes of a dismissal.
    fn finish_dismissals(&mut self) {
        let halfway = self.leaving.iter().filter(|it| !it.object.is_deleting());
        self.steps.extend(halfway.map(|it| delete(it.object)));
    }

    /// Gives its Machine back to each computer that has lost it, before anything is counted.
    fn reattach(&mut self, blueprint: &Blueprint, set: &str) -> usize {
        let lost =
            Vec::from_iter(self.wanted.survivors.iter().filter(|it| !self.has_machine(&it.name)));
        for survivor in &lost {
            let objects = self.shop.machine(&survivor.name, set, blueprint, &survivor.blueprint);
            self.steps.push(create(objects, ", for a computer that the group made earlier"));
        }
        if lost.is_empty() {
            self.cx.note(SEARCHED, true);
        }
        lost.len()
    }

    /// Dismisses the machines that ail, as far as that is allowed, and counts their failure.
    fn heal(&mut self, blueprint: &Blueprint) -> Pending<Setbacks> {
        let (view, spec) = (self.cx.view, format!("{}{}", blueprint.digest, self.wanted.recheck));
        let mut setbacks = Setbacks::of(self.cx.recall(Setbacks::NOTE), &spec);
        let has_recovered = self.is_proven(&setbacks);
        for member in std::mem::take(&mut self.staying) {
            let Some(cause) = self.condemn(&member)? else {
                self.staying.push(member);
                continue;
            };
            if member.seat.is_current {
                setbacks.count(member.made_at, &cause, has_recovered, view.now());
            }
            self.dismiss(member, Group::UNHEALTHY, &format!(": {cause}"));
        }
        self.cx.note(Setbacks::NOTE, setbacks.to_note());
        Ok(setbacks)
    }

    /// Why a machine is to be replaced now, if it is.
    fn condemn(&mut self, member: &Member) -> Pending<Option<String>> {
        let is_exempt = member.seat.is_pinned
            || member.object.annotation(annotations::SKIP_REMEDIATION).is_some();
        let ailing = member.vitals.and_then(|it| Some((it, it.ailment.as_ref()?)));
        let Some((vitals, ailment)) = ailing.filter(|_| !is_exempt) else { return Ok(None) };
        let cause = ailment.cause(&member.key, self.cx.view)?;
        let is_in_flight = |it: &&Member| {
            it.object
                .annotation(DISMISSED)
                .map_or(it.vitals.is_some(), |why| why == Group::UNHEALTHY)
        };
        let has_room = self.leaving.iter().filter(is_in_flight).count() < self.wanted.max_in_flight;
        let allowed = Tally::allow(vitals, self.cx.view);
        Ok(self.cx.or_wait(allowed).filter(|()| has_room).map(|()| cause.message().into()))
    }

    /// Whether a machine that was made since the last failure is working.
    fn is_proven(&self, setbacks: &Setbacks) -> bool {
        let works = |it: &Member| it.seat.is_current && it.seat.fitness == Fitness::Available;
        self.staying.iter().any(|it| works(it) && setbacks.is_tested_by(it.made_at))
    }

    fn shrink(&mut self) {
        let surplus = self.bounds().surplus(&Vec::from_iter(self.staying.iter().map(|it| it.seat)));
        for (place, member) in std::mem::take(&mut self.staying).into_iter().enumerate() {
            match (surplus.contains(&place), member.seat.is_current) {
                (false, _) => self.staying.push(member),
                (true, true) => self.dismiss(member, "surplus", ", which is one too many"),
                (true, false) => self.dismiss(member, "outdated", ", which is outdated"),
            }
        }
    }

    fn dismiss(&mut self, member: Member<'a>, reason: &str, remark: &str) {
        // Whatever a step rests on is read afresh before it runs, and this rests on the Nodes.
        let _ = Nodes::of(&self.wanted.cluster, self.cx.view);
        let mut step = delete(member.object);
        step.what = format!("drain and {}{remark}", step.what);
        step.action.insert(0, Write::Edit(member.key.clone(), Edit::annotating(DISMISSED, reason)));
        self.steps.push(step);
        self.leaving.push(member);
    }

    /// Makes as many machines as there is room for, or just one while they keep failing.
    fn grow(&mut self, blueprint: &Blueprint, set: &str, setbacks: &Setbacks) -> Pending<usize> {
        let seats = Vec::from_iter(self.staying.iter().map(|it| it.seat));
        let (now, mut room) = (self.cx.view.now(), self.bounds().room(&seats, self.leaving.len()));
        if let Some(due) = setbacks.next_trial().filter(|_| !self.is_proven(setbacks)) {
            let is_on_trial = |it: &Member| it.seat.is_current && setbacks.is_tested_by(it.made_at);
            let allowed = usize::from(now >= due && !self.staying.iter().any(is_on_trial));
            if room > allowed {
                self.cx.wait(setbacks.cause(now));
                self.cx.wake_at(due);
                room = allowed;
            }
        }

        // A name is used up once its Machine has been seen, so a lost write is repeated as it was.
        let mut serial = self.cx.recall(NAMED).unwrap_or(0);
        while self.has_machine(&self.shop.name(set, serial)?) {
            serial += 1;
        }
        self.cx.note(NAMED, serial);
        let names = (serial..).map(|serial| self.shop.name(set, serial));
        let free = names.filter(|name| !name.as_ref().is_ok_and(|name| self.has_machine(name)));
        for name in free.take(room).collect::<Pending<Vec<_>>>()? {
            self.steps
                .push(create(self.shop.machine(&name, set, blueprint, &blueprint.digest), ""));
        }
        Ok(room)
    }

    /// Makes the objects that a Machine lacks, as it does if a crash fell between their writes.
    fn complete(&mut self, blueprint: &Blueprint, set: &str) -> Pending<()> {
        let is_stuck = |it: &&Member| {
            it.vitals.is_some_and(|it| matches!(it.stage, Stage::Unborn | Stage::Unknown))
        };
        let fitting = self.staying.iter().filter(|it| it.is_made_from(&blueprint.digest));
        for member in fitting.filter(is_stuck) {
            let objects = self.shop.machine(&member.key.name, set, blueprint, &blueprint.digest);
            let (view, id) = (self.cx.view, &member.object.spec()["providerID"]);
            for mut clone in
                objects.into_iter().skip(1).filter(|it| view.claims_of(&it.key()).next().is_none())
            {
                if view.observe::<Child>(&Child::id(&clone.key())).known()?.is_none()
                    && !view.is_prediction()
                {
                    // With this, the provider knows not to make a second computer.
                    if id.is_string()
                        && member.object.spec()["infrastructureRef"]["kind"] == *clone.kind
                    {
                        clone.body["spec"]["providerID"] = id.clone();
                    }
                    self.steps.push(create(vec![clone], ""));
                }
            }
        }
        Ok(())
    }

    /// Has each MachineSet show the machines that it keeps, and deletes the old ones that are empty.
    fn mirror(&mut self, target: Option<Object>, made: usize) {
        let set_of = |it: &Member| it.object.metadata.labels.get(labels::SET_NAME).cloned();
        let mut sets = BTreeMap::from_iter(
            self.group.sets.iter().chain(&target).map(|it| (&it.metadata.name, it)),
        );
        sets.retain(|_, it| !it.is_deleting());
        for (name, set) in &sets {
            let is_in = |it: &&Member| set_of(it).as_ref() == Some(name);
            let staying = self.staying.iter().filter(is_in).count();
            let step = if target.as_ref().is_some_and(|it| it.metadata.name == **name) {
                let others = sets.values().filter(|it| it.metadata.name != **name);
                let newest =
                    others.map(|it| Group::revision(it) + 1).chain([Group::revision(set), 1]).max();
                let mirrored = self.shop.mirrored(set, staying + made, newest.unwrap_or(1));
                match self.group.sets.contains(set) {
                    true => update(set, &mirrored),
                    false => Some(create(vec![mirrored], "")),
                }
            } else if target.is_some() && staying == 0 && !self.leaving.iter().any(|it| is_in(&it))
            {
                Some(delete(set))
            } else {
                update(set, &self.shop.mirrored(set, staying, Group::revision(set)))
            };
            step.into_iter().for_each(|step| self.cx.step(step));
        }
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
            let message =
                format!("{done} of {replicas} machines are done; waiting for {}", first.object());
            self.cx.wait(view.behind(first, Code::AwaitingMachines, &message));
        }
    }
}

fn create(objects: Vec<Object>, remark: &str) -> Step<Vec<Write>> {
    let what = objects.first().map(|it| format!("create {}{remark}", it.key())).unwrap_or_default();
    let writes = objects.into_iter().map(|it| Write::Create(it.into())).collect();
    Step { verb: Verb::Create, ..Step::new(what, writes, Vec::new()) }
}

fn update(before: &Object, after: &Object) -> Option<Step<Vec<Write>>> {
    let (key, (edit, changes)) = (before.key(), Edit::between(before, after));
    (before != after)
        .then(|| Step::new(format!("update {key}"), vec![Write::Edit(key, edit)], changes))
}

fn delete(object: &Object) -> Step<Vec<Write>> {
    let step = Step::new(
        format!("delete {}", object.key()),
        vec![Write::Delete(object.key())],
        Vec::new(),
    );
    Step { verb: Verb::Delete, ..step }
}
