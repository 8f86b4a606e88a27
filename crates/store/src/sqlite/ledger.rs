//! What the store must hold, so that no read can leave an object out or give an older one.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::RangeBounds;

use kedge_api::ObjectKey;
use rusqlite::{Connection, Row};

use super::error::Failure;
use super::head::Head;
use super::seal::{self, COLUMNS, Sealed};

/// For how many revisions a removal is remembered. A ledger further behind starts again.
pub(super) const HISTORY: i64 = 4096;

/// Stands for a key, in a tenth of the memory: its kind and namespace, and then its name.
pub(super) type Slot = (u64, u64);

pub(super) fn slot(key: &ObjectKey) -> Slot {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    (hasher.hash_one([&key.group, &key.kind, &key.namespace]), hasher.hash_one(&key.name))
}

/// What became of a key.
pub(super) enum Entry {
    Put(Sealed),
    Removed(ObjectKey),
}

/// The digest of each object. They add up to the total in the head.
pub(super) struct Ledger {
    pub head: Head,
    digests: BTreeMap<Slot, i64>,
}

impl Ledger {
    /// Reads and checks every row, and shows them to `each` in key order.
    pub fn audit(
        db: &Connection,
        mut each: impl FnMut(Sealed) -> Result<(), Failure>,
    ) -> Result<Self, Failure> {
        let (head, mut digests, mut manifests) = (Head::read(db)?, BTreeMap::new(), 0_i64);
        let query = format!("SELECT {COLUMNS} FROM objects ORDER BY 1, 2, 3, 4");
        for row in db.prepare_cached(&query)?.query_and_then([], Sealed::read)? {
            let row = row?;
            digests.insert(slot(&row.key), row.object_digest);
            manifests = manifests.wrapping_add(row.manifest_digest);
            each(row)?;
        }
        let ledger = Self { head, digests };
        expect(ledger.total(..), ledger.head.object_total)?;
        expect(manifests, ledger.head.manifest_total)?;
        Ok(ledger)
    }

    /// Moves on to a later head, and tells what has happened, in order. If that is no longer known
    /// it gives `None`, and stays where it is.
    pub fn follow(&mut self, db: &Connection, head: &Head) -> Result<Option<Vec<Entry>>, Failure> {
        if head.seed != self.head.seed || head.commits < self.head.commits {
            return Err(Failure::Damage("it has lost writes that it had".into()));
        }
        match head.revision - self.head.revision {
            0 => {}
            1..=HISTORY => return self.replay(db, head).map(Some),
            _ => return Ok(None),
        }
        self.head.clone_from(head);
        Ok(Some(Vec::new()))
    }

    fn replay(&mut self, db: &Connection, head: &Head) -> Result<Vec<Entry>, Failure> {
        let mut statement = db.prepare_cached(&format!(
            "SELECT {COLUMNS} FROM objects WHERE revision > ?1
             UNION ALL
             SELECT api_group, kind, namespace, name, revision, NULL, NULL, NULL, NULL
             FROM removals WHERE revision > ?1
             ORDER BY revision"
        ))?;
        let entry = |row: &Row| match row.get::<_, Option<i64>>(7)? {
            Some(_) => Sealed::read(row).map(Entry::Put),
            None => Ok(Entry::Removed(seal::key(row)?)),
        };
        let entries = statement.query_and_then([self.head.revision], entry)?;
        let entries = entries.collect::<Result<Vec<_>, _>>()?;
        for entry in &entries {
            match entry {
                Entry::Put(row) => self.set(slot(&row.key), Some(row.object_digest)),
                Entry::Removed(key) => self.set(slot(key), None),
            };
        }
        expect(self.head.object_total, head.object_total)?;
        self.head.clone_from(head);
        Ok(entries)
    }

    /// Enters or strikes a digest, and gives the one that was there.
    pub fn set(&mut self, slot: Slot, digest: Option<i64>) -> Option<i64> {
        let before = match digest {
            Some(digest) => self.digests.insert(slot, digest),
            None => self.digests.remove(&slot),
        };
        let growth = digest.unwrap_or(0).wrapping_sub(before.unwrap_or(0));
        self.head.object_total = self.head.object_total.wrapping_add(growth);
        before
    }

    /// Fails unless these are the rows of these slots.
    pub fn check(&self, slots: impl RangeBounds<Slot>, rows: &[Sealed]) -> Result<(), Failure> {
        expect(rows.iter().map(|it| it.object_digest).fold(0, i64::wrapping_add), self.total(slots))
    }

    fn total(&self, slots: impl RangeBounds<Slot>) -> i64 {
        self.digests.range(slots).map(|(_, digest)| *digest).fold(0, i64::wrapping_add)
    }
}

fn expect(total: i64, expected: i64) -> Result<(), Failure> {
    let damage = || Failure::Damage("an object is missing or out of date".into());
    (total == expected).then_some(()).ok_or_else(damage)
}
