//! Keeping an instance that exists in line with its spec.

use std::collections::{BTreeMap, BTreeSet};

use super::{Instance, InstanceAction, TAG, WantedInstance, marking};
use crate::resources::ec2::Vm;
use crate::resources::eks::Names;
use crate::{Code, Planner, Step, Verb, digest};

/// The note of the fields that it was launched with. EC2 does not report all of them.
const FIXED: &str = "fixed";

const REPLACE: &str = "put the old value back, or replace the Machine: a group does so when its \
                       template changes";

fn digests(wanted: &WantedInstance) -> BTreeMap<String, String> {
    wanted.fixed.iter().map(|(path, text)| (path.clone(), digest(text)[..8].into())).collect()
}

pub(super) fn note_fixed(wanted: &WantedInstance, cx: &mut Planner<Instance>) {
    cx.note(FIXED, digests(wanted));
}

/// Security groups in a form that is compared key by key, so that other people's stay.
pub(super) fn as_keys(groups: &Names) -> BTreeMap<String, bool> {
    groups.iter().map(|id| (id.clone(), true)).collect()
}

impl Instance {
    pub(super) fn keep_in_line(&self, vm: &Vm, wanted: &WantedInstance, cx: &mut Planner<Self>) {
        let owner = cx.owner;
        let is_spare = |it: &&Vm| it.id != vm.id && !it.is_ending() && it.owner() == Some(owner);
        for twin in self.all().filter(is_spare) {
            let what = format!("terminate {}, a twin of {}", twin.id, cx.id);
            let action = InstanceAction::Terminate(vec![twin.id.clone()]);
            cx.step(Step { verb: Verb::Delete, ..Step::new(what, action, Vec::new()) });
        }

        let mut tags = vm.tags.clone();
        if tags.remove(TAG).is_none() {
            let what = format!("restore the tag {TAG} of {}", cx.id);
            cx.step(Step::new(what, marking(vm, cx.id, owner), Vec::new()));
        }
        let ids = Vec::from_iter([&vm.id].into_iter().chain(&vm.volumes).cloned());
        cx.retag(&wanted.tags, &tags, |retag| InstanceAction::Retag(ids.clone(), retag));
        regroup(vm, wanted, cx);
        set_metadata(vm, wanted, cx);
        check_fixed(vm, wanted, cx);
        if vm.is_halted() {
            let message = format!("{} ({}) is {}", cx.id, vm.id, vm.state);
            cx.wait(Code::Unhealthy.because(message).fix("start it, or delete its Machine"));
        }
    }
}

fn regroup(vm: &Vm, wanted: &WantedInstance, cx: &mut Planner<Instance>) {
    let field = &wanted.security_groups;
    let Some((groups, interface)) = cx.or_wait(field.value.clone()).zip(vm.interface.clone())
    else {
        return;
    };
    let edit = cx.changed_keys(&field.with(as_keys(&groups)), &as_keys(&vm.security_groups));
    let staying = vm.security_groups.iter().filter(|id| !edit.remove.contains(id));
    let all = Names::from_iter(staying.chain(edit.set.keys()).cloned());
    if all != vm.security_groups {
        let what = format!("change the security groups of {}", cx.id);
        let changes = [edit.setting, edit.removing].concat();
        cx.step(Step::new(what, InstanceAction::Regroup(interface, all), changes));
    }
}

fn set_metadata(vm: &Vm, wanted: &WantedInstance, cx: &mut Planner<Instance>) {
    let Some((has, usual)) = vm.metadata.as_ref().zip(wanted.usual_metadata.clone()) else {
        return;
    };
    let mut changes = Vec::new();
    if let Some(service) = cx.changed_or_reset(&wanted.metadata, has, usual, &mut changes) {
        let what = format!("change the metadata service of {}", cx.id);
        cx.step(Step::new(what, InstanceAction::SetMetadata(vm.id.clone(), service), changes));
    }
}

fn check_fixed(vm: &Vm, wanted: &WantedInstance, cx: &mut Planner<Instance>) {
    cx.immutable(&wanted.instance_type, Some(&vm.instance_type));
    cx.immutable(&wanted.image, Some(&vm.image));
    let Some(then) = cx.recall::<BTreeMap<String, String>>(FIXED) else {
        return note_fixed(wanted, cx);
    };
    let now = digests(wanted);
    for path in BTreeSet::from_iter(then.keys().chain(now.keys())) {
        if then.get(path) != now.get(path) {
            let message = format!("{path} cannot be changed once {} is launched", cx.id);
            cx.wait(Code::ImmutableField.because(message).fix(REPLACE).at(path));
        }
    }
}
