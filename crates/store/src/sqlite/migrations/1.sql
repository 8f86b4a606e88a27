-- One row. `revision` counts writes, and is the resourceVersion of the last object written.
CREATE TABLE store (
    id              INTEGER PRIMARY KEY CHECK (id = 1),
    instance        TEXT NOT NULL,
    sandbox_account TEXT,
    sandbox_region  TEXT,
    seed            INTEGER NOT NULL,
    revision        INTEGER NOT NULL DEFAULT 0,
    CHECK ((sandbox_account IS NULL) = (sandbox_region IS NULL))
) STRICT;

-- `object` is the whole object and `manifest` the one last applied, both as JSON.
CREATE TABLE objects (
    api_group TEXT NOT NULL,
    kind      TEXT NOT NULL,
    namespace TEXT NOT NULL,
    name      TEXT NOT NULL,
    revision  INTEGER NOT NULL UNIQUE,
    object    TEXT NOT NULL,
    manifest  TEXT,
    PRIMARY KEY (api_group, kind, namespace, name)
) STRICT;

-- Recent removals, for watchers.
CREATE TABLE removals (
    revision  INTEGER PRIMARY KEY,
    api_group TEXT NOT NULL,
    kind      TEXT NOT NULL,
    namespace TEXT NOT NULL,
    name      TEXT NOT NULL
) STRICT;
