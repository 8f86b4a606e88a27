-- SQLite has no checksums, so each row has digests of its own. `seal.rs` fills them in.
ALTER TABLE objects ADD object_digest INTEGER NOT NULL DEFAULT 0;
ALTER TABLE objects ADD manifest_digest INTEGER NOT NULL DEFAULT 0;

-- The totals are the sums of those digests, so a row cannot go missing or back in time.
-- `commits` counts the transactions that have changed anything.
ALTER TABLE store ADD object_total INTEGER NOT NULL DEFAULT 0;
ALTER TABLE store ADD manifest_total INTEGER NOT NULL DEFAULT 0;
ALTER TABLE store ADD commits INTEGER NOT NULL DEFAULT 0;
ALTER TABLE store ADD digest INTEGER NOT NULL DEFAULT 0;
