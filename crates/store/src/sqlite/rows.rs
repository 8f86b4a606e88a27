//! The SQL that reads and writes objects.

use std::ops::RangeBounds;

use kedge_api::{Object, ObjectKey};
use rusqlite::{Connection, Params, params};

use super::error::Failure;
use super::head::Head;
use super::ledger::{HISTORY, Ledger, Slot, slot};
use super::seal::{self, COLUMNS, Sealed};
use crate::Error;

/// The tables, inside a transaction. Each read is checked against the ledger, and each write is
/// entered there. Dropping it without a [`commit`](Self::commit) takes those entries back.
pub(super) struct Rows<'t> {
    pub db: &'t Connection,
    ledger: &'t mut Ledger,
    committed: Head,
    overwritten: Vec<(Slot, Option<i64>)>,
}

impl<'t> Rows<'t> {
    /// Brings the ledger up to what other connections have written.
    pub fn begin(db: &'t Connection, ledger: &'t mut Ledger) -> Result<Self, Failure> {
        let committed = Head::read(db)?;
        if ledger.follow(db, &committed)?.is_none() {
            *ledger = Ledger::audit(db, |_| Ok(()))?;
        }
        Ok(Self { db, ledger, committed, overwritten: Vec::new() })
    }

    /// Ends the transaction, and gives the new head if it has changed anything.
    pub fn commit(mut self) -> Result<Option<Head>, Failure> {
        let has_changed = self.ledger.head != self.committed;
        if has_changed {
            self.ledger.head.commits += 1;
            self.ledger.head.write(self.db)?;
        }
        self.db.execute_batch("COMMIT")?;
        self.overwritten.clear();
        self.committed.clone_from(&self.ledger.head);
        Ok(has_changed.then(|| self.committed.clone()))
    }

    /// Changes to it are written with the commit.
    pub fn head(&mut self) -> &mut Head {
        &mut self.ledger.head
    }

    pub fn object(&self, key: &ObjectKey) -> Result<Option<Object>, Failure> {
        self.one(key)?.map(|row| decode(key, &row.object)).transpose()
    }

    /// The manifest that was last applied to an object.
    pub fn manifest(&self, key: &ObjectKey) -> Result<Option<Object>, Failure> {
        self.one(key)?.and_then(|row| row.manifest).map(|text| decode(key, &text)).transpose()
    }

    fn one(&self, key: &ObjectKey) -> Result<Option<Sealed>, Failure> {
        let (filter, slot) = ("(api_group, kind, namespace, name) = (?, ?, ?, ?)", slot(key));
        Ok(self.read(filter, key.fields(), slot..=slot)?.pop())
    }

    /// Every object in this form, and a ledger of them.
    pub fn all<T>(&self, form: fn(Object) -> T) -> Result<(Vec<T>, Ledger), Failure> {
        // Pages that SQLite still has in memory would hide what has happened to the file.
        self.db.execute_batch("PRAGMA shrink_memory")?;
        let mut objects = Vec::new();
        let keep = |row: Sealed| decode(&row.key, &row.object).map(|it| objects.push(form(it)));
        let ledger = Ledger::audit(self.db, keep)?;
        Ok((objects, ledger))
    }

    /// The objects of a key's kind and namespace.
    pub fn beside(&self, place: &ObjectKey) -> Result<Vec<Object>, Failure> {
        let ([group, kind, namespace, _], (shelf, _)) = (place.fields(), slot(place));
        let filter = "(api_group, kind, namespace) = (?, ?, ?) ORDER BY name";
        let rows = self.read(filter, [group, kind, namespace], (shelf, 0)..=(shelf, u64::MAX))?;
        rows.into_iter().map(|row| decode(&row.key, &row.object)).collect()
    }

    fn read(
        &self,
        filter: &str,
        values: impl Params,
        slots: impl RangeBounds<Slot>,
    ) -> Result<Vec<Sealed>, Failure> {
        let query = format!("SELECT {COLUMNS} FROM objects WHERE {filter}");
        let mut statement = self.db.prepare_cached(&query)?;
        let rows = statement.query_and_then(values, Sealed::read)?;
        let rows = rows.collect::<Result<Vec<_>, _>>()?;
        self.ledger.check(slots, &rows)?;
        Ok(rows)
    }

    /// Writes an object at the next revision, and gives it a UID if it has none.
    pub fn put(&mut self, mut object: Object) -> Result<Object, Failure> {
        let (revision, seed) = (self.advance(), self.head().seed);
        object.metadata.resource_version = Some(revision.to_string());
        object.metadata.uid.get_or_insert_with(|| {
            let bits = u128::from(seed as u64) << 64 | u128::from(revision as u64);
            uuid::Builder::from_custom_bytes(bits.to_be_bytes()).into_uuid().to_string()
        });
        let (key, text) = (object.key(), encode(&object)?);
        let digest = seal::of_object(&key, revision, &text);
        let mut statement = self.db.prepare_cached(
            "INSERT INTO objects (api_group, kind, namespace, name, revision, object, object_digest)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
             ON CONFLICT (api_group, kind, namespace, name)
             DO UPDATE SET revision = ?5, object = ?6, object_digest = ?7",
        )?;
        let [group, kind, namespace, name] = key.fields();
        statement.execute(params![group, kind, namespace, name, revision, text, digest])?;
        self.enter(&key, Some(digest));
        Ok(object)
    }

    pub fn put_manifest(&mut self, manifest: &Object) -> Result<(), Failure> {
        let (key, text) = (manifest.key(), encode(manifest)?);
        let digest = seal::of_manifest(&key, Some(&text));
        self.count_manifest(&key, digest)?;
        let mut statement = self.db.prepare_cached(
            "UPDATE objects SET manifest = ?, manifest_digest = ?
             WHERE (api_group, kind, namespace, name) = (?, ?, ?, ?)",
        )?;
        let [group, kind, namespace, name] = key.fields();
        statement.execute(params![text, digest, group, kind, namespace, name])?;
        Ok(())
    }

    pub fn remove(&mut self, key: &ObjectKey) -> Result<(), Failure> {
        let revision = self.advance();
        self.count_manifest(key, seal::of_manifest(key, None))?;
        let delete = "DELETE FROM objects WHERE (api_group, kind, namespace, name) = (?, ?, ?, ?)";
        self.db.prepare_cached(delete)?.execute(key.fields())?;
        self.enter(key, None);
        let [group, kind, namespace, name] = key.fields();
        let mut remember = self.db.prepare_cached("INSERT INTO removals VALUES (?, ?, ?, ?, ?)")?;
        remember.execute(params![revision, group, kind, namespace, name])?;
        let forget = "DELETE FROM removals WHERE revision <= ?";
        self.db.prepare_cached(forget)?.execute([revision - HISTORY])?;
        Ok(())
    }

    /// The next revision.
    fn advance(&mut self) -> i64 {
        self.head().revision += 1;
        self.head().revision
    }

    fn enter(&mut self, key: &ObjectKey, digest: Option<i64>) {
        let slot = slot(key);
        self.overwritten.push((slot, self.ledger.set(slot, digest)));
    }

    /// Puts this digest into the total of manifests, in place of the one that the row has.
    fn count_manifest(&mut self, key: &ObjectKey, digest: i64) -> Result<(), Failure> {
        let before = self.one(key)?.map_or(0, |row| row.manifest_digest);
        let total = &mut self.head().manifest_total;
        *total = total.wrapping_sub(before).wrapping_add(digest);
        Ok(())
    }
}

impl Drop for Rows<'_> {
    fn drop(&mut self) {
        for (slot, digest) in self.overwritten.drain(..).rev() {
            self.ledger.set(slot, digest);
        }
        self.ledger.head.clone_from(&self.committed);
    }
}

fn encode(object: &Object) -> Result<String, Error> {
    serde_json::to_string(object)
        .map_err(|error| Error::Refused { key: object.key(), reason: error.to_string() })
}

/// The parser's own message is left out, since it may quote a Secret.
pub(super) fn decode(key: &ObjectKey, text: &str) -> Result<Object, Failure> {
    let object = serde_json::from_str::<Object>(text).ok().filter(|object| object.key() == *key);
    object.ok_or_else(|| Failure::Damage(format!("{key} cannot be read")))
}
