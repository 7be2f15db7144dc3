-- Format version 3 adds kinds of record that version 2 cannot read, and slices.

PRAGMA user_version = 3;

-- A row here makes the file a client's slice, which is never written to.
CREATE TABLE slice (
    singleton  INTEGER PRIMARY KEY CHECK (singleton = 1),
    manifest   TEXT NOT NULL,
    public_key BLOB NOT NULL,
    signature  BLOB NOT NULL
) STRICT;
