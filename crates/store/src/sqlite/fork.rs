//! Exact copies of a store, for a simulation to go on from.

use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};

use super::ledger::Ledger;
use super::{Now, SqliteStore};

impl SqliteStore {
    /// A store in memory with all that this one holds. Unlike a backup, it keeps UIDs, revisions
    /// and deletions that are under way.
    ///
    /// # Panics
    ///
    /// If this store cannot be read.
    pub fn fork(&self, now: Now) -> Self {
        let copy = Self::in_memory(&self.database.instance, now);
        let (source, mut target) = (self.database.session(), copy.database.session());
        copy_tables(&source.0, &target.0).expect("a store that can be read");
        target.1 = Ledger::audit(&target.0, |_| Ok(())).expect("a store that is not damaged");
        drop(target);
        copy
    }
}

fn copy_tables(source: &Connection, target: &Connection) -> rusqlite::Result<()> {
    let mut tables = target.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'")?;
    let tables = tables.query_map([], |row| row.get(0))?.collect::<Result<Vec<String>, _>>()?;
    for table in tables {
        target.execute(&format!("DELETE FROM {table}"), [])?;
        let mut select = source.prepare(&format!("SELECT * FROM {table}"))?;
        let width = select.column_count();
        let places = vec!["?"; width].join(", ");
        let mut insert = target.prepare(&format!("INSERT INTO {table} VALUES ({places})"))?;
        let values = |row: &rusqlite::Row| (0..width).map(|at| row.get(at)).collect();
        for row in select.query_map([], values)? {
            insert.execute(params_from_iter::<Vec<Value>>(row?))?;
        }
    }
    Ok(())
}
