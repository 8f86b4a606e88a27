//! Arranges objects as a tree per cluster: its parts, and under each what it uses.

use std::collections::{BTreeMap, BTreeSet};

use kedge_api::ObjectKey;

use crate::board::{Board, Standing, is_root_cause};

/// An object and what is shown under it.
pub struct Node<'b> {
    pub key: &'b ObjectKey,
    pub standing: &'b Standing,
    pub children: Vec<Node<'b>>,
}

impl Node<'_> {
    pub fn is_all_ready(&self) -> bool {
        self.standing.is_ready() && self.children.iter().all(Node::is_all_ready)
    }

    /// Whether an object is anywhere under it.
    pub fn has_below(&self, key: &ObjectKey) -> bool {
        self.children.iter().any(|child| child.key == key || child.has_below(key))
    }

    /// Whether it, or something under it, is where the user must act.
    fn holds_root_cause(&self) -> bool {
        self.standing.cause().is_some_and(is_root_cause)
            || self.children.iter().any(Node::holds_root_cause)
    }
}

/// Every object, at least once and at most once in a tree. Branches with a root cause come first;
/// the rest keep their places, so that a live tree does not jump about.
pub fn arrange(board: &Board) -> Vec<Node<'_>> {
    let mut grower = Grower { board, parts: BTreeMap::new(), placed: BTreeSet::new() };
    let mut used = BTreeSet::new();
    for (key, standing) in &board.0 {
        if let Some(whole) = grower.whole_of(key) {
            grower.parts.entry(whole).or_default().push(key);
        }
        used.extend(&standing.summary.uses);
    }
    let is_root = |key: &&ObjectKey| {
        grower.whole_of(key).is_none() && (grower.parts.contains_key(key) || !used.contains(key))
    };
    // The others are tried too, since objects that use each other have no root.
    let (roots, others): (Vec<_>, Vec<_>) = board.0.keys().partition(is_root);
    let mut trees = Vec::new();
    for key in roots.into_iter().chain(others) {
        if !grower.placed.contains(key) {
            trees.extend(grower.grow(key, &mut BTreeSet::new()));
        }
    }
    trees.sort_by_cached_key(|tree| !tree.holds_root_cause());
    trees
}

struct Grower<'b> {
    board: &'b Board,
    parts: BTreeMap<&'b ObjectKey, Vec<&'b ObjectKey>>,
    placed: BTreeSet<&'b ObjectKey>,
}

impl<'b> Grower<'b> {
    fn whole_of(&self, key: &ObjectKey) -> Option<&'b ObjectKey> {
        let whole = self.board.0.get(key)?.summary.part_of.as_ref()?;
        self.board.0.contains_key(whole).then_some(whole)
    }

    fn grow(&mut self, key: &'b ObjectKey, tree: &mut BTreeSet<&'b ObjectKey>) -> Option<Node<'b>> {
        let standing = self.board.0.get(key).filter(|_| tree.insert(key))?;
        self.placed.insert(key);
        let has_own_place = |it| self.whole_of(it).is_some() || self.parts.contains_key(it);
        let used = standing.summary.uses.iter().filter(|it| !has_own_place(*it));
        // Reversed kinds put node groups before add-ons, which is the order that they come up in.
        let mut parts = self.parts.get(key).cloned().unwrap_or_default();
        parts.sort_by_key(|part| std::cmp::Reverse(&part.kind));
        let below: Vec<_> = used.chain(parts).collect();
        let mut children: Vec<_> = below.into_iter().filter_map(|it| self.grow(it, tree)).collect();
        children.sort_by_cached_key(|child| !child.holds_root_cause());
        Some(Node { key, standing, children })
    }
}
