//! Changing one stored object.

use anyhow::Result;
use kedge_api::{Object, ObjectKey};
use kedge_store::{Error, Store};

/// Changes a stored object, if it is there, whoever else writes to it.
pub async fn edit(store: &dyn Store, key: &ObjectKey, change: impl Fn(&mut Object)) -> Result<()> {
    while let Some(before) = store.get(key).await? {
        let mut object = before.clone();
        change(&mut object);
        if object == before {
            break;
        }
        match store.update(&object).await {
            Ok(_) => break,
            Err(Error::Conflict(_)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}
