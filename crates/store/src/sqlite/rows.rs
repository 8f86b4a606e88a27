//! The SQL that reads and writes objects.

use kedge_api::{Object, ObjectKey};
use rusqlite::{Connection, OptionalExtension, Row, params};

use crate::{Change, Error};

/// For how many revisions a removal is remembered. A watcher further behind starts again.
const HISTORY: i64 = 4096;

/// The tables, inside a transaction.
pub(super) struct Rows<'t>(pub &'t Connection);

impl Rows<'_> {
    pub fn object(&self, key: &ObjectKey) -> Result<Option<Object>, Error> {
        let query = "SELECT object FROM objects
                     WHERE (api_group, kind, namespace, name) = (?, ?, ?, ?)";
        self.one(query, key)
    }

    /// The manifest that was last applied to an object.
    pub fn manifest(&self, key: &ObjectKey) -> Result<Option<Object>, Error> {
        let query = "SELECT manifest FROM objects
                     WHERE (api_group, kind, namespace, name) = (?, ?, ?, ?) AND manifest NOT NULL";
        self.one(query, key)
    }

    fn one(&self, query: &str, key: &ObjectKey) -> Result<Option<Object>, Error> {
        let mut statement = self.0.prepare_cached(query)?;
        let text: Option<String> =
            statement.query_row(columns(key), |row| row.get(0)).optional()?;
        text.map(|text| decode(key, &text)).transpose()
    }

    pub fn all(&self) -> Result<Vec<Object>, Error> {
        let query =
            "SELECT api_group, kind, namespace, name, object FROM objects ORDER BY 1, 2, 3, 4";
        let mut statement = self.0.prepare_cached(query)?;
        statement.query_and_then([], whole)?.collect()
    }

    /// The objects of a key's kind and namespace.
    pub fn beside(&self, place: &ObjectKey) -> Result<Vec<Object>, Error> {
        let query = "SELECT api_group, kind, namespace, name, object FROM objects
                     WHERE (api_group, kind, namespace) = (?, ?, ?) ORDER BY name";
        let (mut statement, [group, kind, namespace, _]) =
            (self.0.prepare_cached(query)?, columns(place));
        statement.query_and_then([group, kind, namespace], whole)?.collect()
    }

    /// What happened after the revision `seen`, in order, and the revision that it leads to.
    pub fn since(&self, seen: Option<i64>) -> Result<(Vec<Change>, i64), Error> {
        let mut statement = self.0.prepare_cached("SELECT revision FROM store")?;
        let revision: i64 = statement.query_row([], |row| row.get(0))?;
        let changes = match seen {
            Some(seen) if seen == revision => Vec::new(),
            Some(seen) if (revision - HISTORY..revision).contains(&seen) => self.changes(seen)?,
            _ => vec![Change::Reset(self.all()?)],
        };
        Ok((changes, revision))
    }

    fn changes(&self, seen: i64) -> Result<Vec<Change>, Error> {
        let mut statement = self.0.prepare_cached(
            "SELECT api_group, kind, namespace, name, object, revision
             FROM objects WHERE revision > ?1
             UNION ALL
             SELECT api_group, kind, namespace, name, NULL, revision
             FROM removals WHERE revision > ?1
             ORDER BY revision",
        )?;
        let change = |row: &Row| match row.get::<_, Option<String>>(4)? {
            Some(text) => Ok(Change::Put(Box::new(decode(&key(row)?, &text)?))),
            None => Ok(Change::Removed(key(row)?)),
        };
        statement.query_and_then([seen], change)?.collect()
    }

    /// Writes an object at the next revision, and gives it a UID if it has none.
    pub fn put(&self, mut object: Object) -> Result<Object, Error> {
        let (revision, seed) = self.advance()?;
        object.metadata.resource_version = Some(revision.to_string());
        object.metadata.uid.get_or_insert_with(|| {
            let bits = u128::from(seed as u64) << 64 | u128::from(revision as u64);
            uuid::Builder::from_custom_bytes(bits.to_be_bytes()).into_uuid().to_string()
        });
        let ObjectKey { group, kind, namespace, name } = object.key();
        let mut statement = self.0.prepare_cached(
            "INSERT INTO objects (api_group, kind, namespace, name, revision, object)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6)
             ON CONFLICT (api_group, kind, namespace, name)
             DO UPDATE SET revision = ?5, object = ?6",
        )?;
        statement.execute(params![group, kind, namespace, name, revision, encode(&object)?])?;
        Ok(object)
    }

    pub fn put_manifest(&self, manifest: &Object) -> Result<(), Error> {
        let ObjectKey { group, kind, namespace, name } = manifest.key();
        let mut statement = self.0.prepare_cached(
            "UPDATE objects SET manifest = ? WHERE (api_group, kind, namespace, name) = (?, ?, ?, ?)",
        )?;
        statement.execute([encode(manifest)?, group, kind, namespace, name])?;
        Ok(())
    }

    pub fn remove(&self, key: &ObjectKey) -> Result<(), Error> {
        let (revision, _) = self.advance()?;
        let delete = "DELETE FROM objects WHERE (api_group, kind, namespace, name) = (?, ?, ?, ?)";
        self.0.prepare_cached(delete)?.execute(columns(key))?;
        let [group, kind, namespace, name] = columns(key);
        let remember = "INSERT INTO removals VALUES (?, ?, ?, ?, ?)";
        self.0
            .prepare_cached(remember)?
            .execute(params![revision, group, kind, namespace, name])?;
        let forget = "DELETE FROM removals WHERE revision <= ?";
        self.0.prepare_cached(forget)?.execute([revision - HISTORY])?;
        Ok(())
    }

    /// The next revision, and the store's seed.
    fn advance(&self) -> rusqlite::Result<(i64, i64)> {
        let update = "UPDATE store SET revision = revision + 1 RETURNING revision, seed";
        self.0.prepare_cached(update)?.query_row([], |row| row.try_into())
    }
}

fn columns(key: &ObjectKey) -> [&str; 4] {
    [&key.group, &key.kind, &key.namespace, &key.name]
}

fn key(row: &Row) -> rusqlite::Result<ObjectKey> {
    let (group, kind, namespace, name) = row.try_into()?;
    Ok(ObjectKey { group, kind, namespace, name })
}

fn whole(row: &Row) -> Result<Object, Error> {
    decode(&key(row)?, &row.get::<_, String>(4)?)
}

fn encode(object: &Object) -> Result<String, Error> {
    serde_json::to_string(object)
        .map_err(|error| Error::Refused { key: object.key(), reason: error.to_string() })
}

/// The parser's own message is left out, since it may quote a Secret.
fn decode(key: &ObjectKey, text: &str) -> Result<Object, Error> {
    let object = serde_json::from_str::<Object>(text).ok().filter(|object| object.key() == *key);
    object.ok_or_else(|| {
        Error::Unavailable(format!(
            "the store is damaged: {key} cannot be read; restore it from a backup, or apply the \
             same manifests with a new --state and the same --instance"
        ))
    })
}
