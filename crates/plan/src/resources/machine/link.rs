//! Which Node a computer is.
//!
//! A Node's provider ID can be set only once, so a Node without one is taken only on proof.

use super::Computer;
use crate::resources::workload::Node;
use crate::{Code, Pending};

/// The computer's Node: the one with its provider ID, or else one that lacks an ID and has the
/// computer's name, and its UUID or address. It is an error if the evidence is ambiguous.
pub fn find<'a>(
    computer: &Computer,
    cluster: &str,
    nodes: &'a [Node],
) -> Pending<Option<&'a Node>> {
    let id = &computer.provider_id;
    let doubt = |node: &Node, why: &str| {
        Code::NodeInDoubt.because(format!("Node {} in cluster {cluster} {why}", node.name))
    };
    match Vec::from_iter(nodes.iter().filter(|it| bears(it, id)))[..] {
        [] => {}
        [only] => return Ok(Some(only)),
        [first, second, ..] => {
            let why = format!("has the provider ID {id}, and so has Node {}", second.name);
            return Err(doubt(first, &why).fix("delete the Node that is not this machine"));
        }
    }

    let by_hand = |node: &Node| {
        let patch = format!(r#"{{"spec":{{"providerID":"{id}"}}}}"#);
        format!("if it is this machine: kubectl patch node {} -p '{patch}'", node.name)
    };
    let candidates = nodes.iter().map(|node| (node, Likeness::of(node, computer)));
    let mut candidates = candidates.filter(|(node, likeness)| likeness.may_be(node));
    let Some((node, likeness)) = candidates.next() else { return Ok(None) };
    if let Some((other, _)) = candidates.next() {
        let why = format!("may be the machine {id}, and so may Node {}", other.name);
        return Err(doubt(node, &why).fix("delete the Node that is not this machine"));
    }
    if let Some(other) = &node.provider_id {
        let why = format!("seems to be the machine {id}, but has the provider ID {other}");
        return Err(doubt(node, &why)
            .fix("a provider ID cannot be changed: delete the Node, and restart its kubelet"));
    }
    let why = match likeness {
        Likeness { name: false, .. } => "has the machine's UUID, but none of its names",
        // Not every kubelet can read the firmware's UUID, and then reports one of its own making.
        Likeness { uuid: None | Some(false), address: false, .. } => {
            "has the machine's name, but neither its UUID nor its address"
        }
        _ => return Ok(Some(node)),
    };
    Err(doubt(node, &format!("lacks a provider ID, and {why}")).fix(by_hand(node)))
}

/// Whether a Node has this provider ID. Case does not count, nor does a zone that one leaves out.
pub fn bears(node: &Node, provider_id: &str) -> bool {
    fn parts(id: &str) -> impl DoubleEndedIterator<Item = &str> {
        id.split('/').filter(|part| !part.is_empty())
    }
    let Some(own) = &node.provider_id else { return false };
    let (mut left, mut right) = (parts(own), parts(provider_id));
    let same = |(left, right): (&str, &str)| left.eq_ignore_ascii_case(right);
    left.next().zip(right.next()).is_some_and(same)
        && left.next_back().zip(right.next_back()).is_some_and(same)
        && left.zip(right).all(same)
}

/// What a Node has in common with a computer.
struct Likeness {
    name: bool,
    address: bool,
    /// `None` unless both have one.
    uuid: Option<bool>,
    /// Whether the Node was there before the computer was started.
    is_older: bool,
}

impl Likeness {
    fn of(node: &Node, computer: &Computer) -> Self {
        let uuids =
            Some(&node.info.system_uuid).filter(|it| !it.is_empty()).zip(computer.uuid.as_ref());
        Self {
            name: computer.names().any(|name| same_host(name, &node.name)),
            address: node.addresses.iter().any(|it| computer.has_address(&it.value)),
            uuid: uuids.map(|(left, right)| same_uuid(left, right)),
            is_older: node.created_at < computer.started_at,
        }
    }

    /// Names and addresses are handed out again, and the Node of their last holder may linger.
    fn may_be(&self, node: &Node) -> bool {
        match (self.uuid, &node.provider_id) {
            (Some(true), _) => true,
            (Some(false), Some(_)) => false,
            (Some(false), None) => self.name && !self.is_older,
            (None, Some(_)) => self.name && self.address && !self.is_older,
            (None, None) => self.name && (node.ready || !self.is_older),
        }
    }
}

/// A kubelet may register with or without the domain.
pub(super) fn same_host(left: &str, right: &str) -> bool {
    let is_short_for = |short: &str, long: &str| {
        long.split('.').next().is_some_and(|host| host.eq_ignore_ascii_case(short))
    };
    left.eq_ignore_ascii_case(right) || is_short_for(left, right) || is_short_for(right, left)
}

/// SMBIOS stores the first three groups little-endian, and not every reader turns them round.
fn same_uuid(left: &str, right: &str) -> bool {
    let digits = |uuid: &str| uuid.replace('-', "").to_ascii_lowercase().into_bytes();
    let (left, right) = (digits(left), digits(right));
    let mut turned = Vec::from_iter(right.chunks(2));
    for group in [0..4, 4..6, 6..8] {
        turned.get_mut(group).into_iter().for_each(|bytes| bytes.reverse());
    }
    left == right || left == turned.concat()
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;
    use kedge_api::capi::NodeInfo;

    use super::*;
    use crate::resources::machine::Address;

    const ID: &str = "aws:///eu-west-1a/i-0abc";
    const UUID: &str = "42100c1e-7a3b-9d4f-8e21-0123456789ab";

    fn address(kind: &str, value: &str) -> Address {
        Address { kind: kind.into(), value: value.into() }
    }

    fn computer() -> Computer {
        Computer {
            provider_id: ID.into(),
            started_at: Timestamp::constant(1000, 0),
            born_at: None,
            zone: None,
            addresses: vec![address("InternalDNS", "one.lan"), address("InternalIP", "10.0.0.1")],
            uuid: Some(UUID.into()),
            is_interruptible: false,
        }
    }

    fn node(name: &str, id: Option<&str>, ip: &str, uuid: Option<&str>) -> Node {
        Node {
            name: name.into(),
            provider_id: id.map(Into::into),
            addresses: vec![address("InternalIP", ip)],
            info: NodeInfo { system_uuid: uuid.unwrap_or_default().into(), ..NodeInfo::default() },
            created_at: Timestamp::constant(1060, 0),
            ready: true,
            ..Node::default()
        }
    }

    fn found(nodes: &[Node]) -> Pending<Option<&str>> {
        Ok(find(&computer(), "tern", nodes)?.map(|it| it.name.as_str()))
    }

    #[test]
    fn provider_ids_are_compared_by_meaning() {
        let with = |id| [node("other", Some(id), "10.9.9.9", None)];
        for id in [ID, "aws:////i-0abc", "aws:///i-0abc", "AWS:///eu-west-1a/I-0ABC"] {
            assert_eq!(found(&with(id)), Ok(Some("other")), "{id}");
        }
        for id in ["aws:///eu-west-1a/i-0abcd", "aws:///eu-west-1b/i-0abc", "gce://i-0abc", "aws"] {
            assert_eq!(found(&with(id)), Ok(None), "{id}");
        }
    }

    #[test]
    fn a_node_without_an_id_is_recognised_by_its_name_and_its_uuid_or_address() {
        let turned = "1E0C1042-3B7A-4F9D-8E21-0123456789AB";
        for node in [
            node("one.lan", None, "10.0.0.1", None),
            node("one.lan", None, "10.0.0.1", Some("0000")),
            node("one", None, "10.9.9.9", Some(UUID)),
            node("one.lan", None, "10.9.9.9", Some(turned)),
        ] {
            assert_eq!(found(std::slice::from_ref(&node)), Ok(Some(node.name.as_str())));
        }
        assert_eq!(found(&[node("two.lan", None, "10.0.0.1", None)]), Ok(None));
    }

    #[test]
    fn what_is_ambiguous_is_a_wait_that_names_the_node_and_its_cluster() {
        let proven = |name| node(name, None, "10.0.0.1", None);
        for nodes in [
            vec![node("one.lan", None, "10.9.9.9", None)],
            vec![node("one.lan", None, "10.9.9.9", Some("0000"))],
            vec![node("two.lan", None, "10.0.0.1", Some(UUID))],
            vec![node("one.lan", Some("aws:///eu-west-1a/i-0def"), "10.0.0.1", None)],
            vec![proven("one"), proven("one.lan")],
            vec![node("a", Some(ID), "", None), node("b", Some(ID), "", None)],
        ] {
            let cause = found(&nodes).unwrap_err();
            assert_eq!(cause.code(), Code::NodeInDoubt);
            let named = format!("Node {} in cluster tern", nodes[0].name);
            assert!(cause.message().starts_with(&named), "{cause:?}");
        }
    }

    #[test]
    fn the_leftover_of_an_earlier_computer_of_that_name_is_passed_over() {
        let old = |node| Node { created_at: Timestamp::UNIX_EPOCH, ready: false, ..node };
        for id in [None, Some("aws:///eu-west-1a/i-0def")] {
            for uuid in [None, Some("0000")] {
                assert_eq!(found(&[old(node("one.lan", id, "10.0.0.1", uuid))]), Ok(None));
            }
        }
        // Its own Node is older too, once the computer has been started again.
        assert_eq!(found(&[old(node("one", None, "", Some(UUID)))]), Ok(Some("one")));
    }
}
