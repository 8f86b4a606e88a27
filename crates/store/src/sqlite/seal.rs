//! The digests by which a row shows that it is as it was written.

use kedge_api::ObjectKey;
use rusqlite::{Connection, OptionalExtension, Row, params};
use sha2::{Digest, Sha256};

use super::error::Failure;
use super::head::Head;

/// The columns that [`Sealed::read`] takes.
pub(super) const COLUMNS: &str =
    "api_group, kind, namespace, name, revision, object, manifest, object_digest, manifest_digest";

/// 64 bits of SHA-256. They tell of accidents, and not of someone who may write the file.
pub(super) fn digest<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> i64 {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.as_ref().len() as u64).to_be_bytes());
        hash.update(part);
    }
    hash.finalize()[..8].iter().fold(0, |bits, byte| bits << 8 | i64::from(*byte))
}

pub(super) fn of_object(key: &ObjectKey, revision: i64, text: &str) -> i64 {
    digest(key.fields().into_iter().chain([&revision.to_string(), text]))
}

/// An object without a manifest adds nothing to the total.
pub(super) fn of_manifest(key: &ObjectKey, text: Option<&str>) -> i64 {
    text.map_or(0, |text| digest(key.fields().into_iter().chain([text])))
}

pub(super) fn key(row: &Row) -> rusqlite::Result<ObjectKey> {
    let (group, kind, namespace, name): (String, String, String, String) = row.try_into()?;
    Ok(ObjectKey::new(&group, &kind, &namespace, &name))
}

/// A row of `objects`, with the digests of what it holds.
pub(super) struct Sealed {
    pub key: ObjectKey,
    pub object: String,
    pub manifest: Option<String>,
    pub object_digest: i64,
    pub manifest_digest: i64,
}

impl Sealed {
    /// Fails unless the row has these digests too.
    pub fn read(row: &Row) -> Result<Self, Failure> {
        let sealed = Self::of(row)?;
        if (sealed.object_digest, sealed.manifest_digest) != (row.get(7)?, row.get(8)?) {
            return Err(Failure::Damage(format!("{} is not as it was written", sealed.key)));
        }
        Ok(sealed)
    }

    fn of(row: &Row) -> rusqlite::Result<Self> {
        let (key, object, manifest): (_, String, Option<String>) =
            (key(row)?, row.get(5)?, row.get(6)?);
        let object_digest = of_object(&key, row.get(4)?, &object);
        let manifest_digest = of_manifest(&key, manifest.as_deref());
        Ok(Self { key, object, manifest, object_digest, manifest_digest })
    }
}

/// Takes what a store holds on trust, and gives it its first digests.
pub(super) fn all(db: &Connection) -> rusqlite::Result<()> {
    let Some((mut head, _)) = Head::unchecked(db).optional()? else { return Ok(()) };
    let mut read = db.prepare(&format!("SELECT {COLUMNS} FROM objects"))?;
    let mut write = db.prepare(
        "UPDATE objects SET object_digest = ?, manifest_digest = ?
         WHERE (api_group, kind, namespace, name) = (?, ?, ?, ?)",
    )?;
    for row in read.query_map([], Sealed::of)?.collect::<Result<Vec<_>, _>>()? {
        let [group, kind, namespace, name] = row.key.fields();
        let (object, manifest) = (row.object_digest, row.manifest_digest);
        write.execute(params![object, manifest, group, kind, namespace, name])?;
        head.object_total = head.object_total.wrapping_add(object);
        head.manifest_total = head.manifest_total.wrapping_add(manifest);
    }
    head.write(db)
}
