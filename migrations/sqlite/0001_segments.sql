-- Format version 1. A migration's bytes are checksummed: never edit one, add another.

-- "BSGT"
PRAGMA application_id = 1112754004;
PRAGMA user_version = 1;

CREATE TABLE store (
    singleton INTEGER PRIMARY KEY CHECK (singleton = 1),
    id        TEXT NOT NULL
) STRICT;

INSERT INTO store VALUES (1, lower(hex(randomblob(16))));

CREATE TABLE segment (
    audience       TEXT    NOT NULL,
    sequence       INTEGER NOT NULL CHECK (sequence > 0),
    header_version INTEGER NOT NULL,
    origin         TEXT    NOT NULL,
    previous       BLOB    NOT NULL CHECK (length(previous) = 32),
    kind           TEXT    NOT NULL,
    batch          TEXT    NOT NULL,
    body_hash      BLOB    NOT NULL CHECK (length(body_hash) = 32),
    author         TEXT    NOT NULL,
    time_us        INTEGER NOT NULL,
    link           BLOB    NOT NULL CHECK (length(link) = 32),
    -- Last, so that reading a header does not page through it.
    body           BLOB    NOT NULL,
    PRIMARY KEY (audience, sequence)
) STRICT;

-- INSERT OR REPLACE gets past the UPDATE and DELETE triggers, so inserts are checked too.
CREATE TRIGGER segment_appends BEFORE INSERT ON segment
WHEN NEW.sequence != 1 + coalesce((SELECT max(sequence) FROM segment WHERE audience = NEW.audience), 0)
    OR EXISTS (SELECT 1 FROM segment WHERE rowid = NEW.rowid)
BEGIN
    SELECT RAISE(ABORT, 'the record only grows');
END;

CREATE TRIGGER segment_never_changes BEFORE UPDATE ON segment
BEGIN
    SELECT RAISE(ABORT, 'the record only grows');
END;

CREATE TRIGGER segment_never_leaves BEFORE DELETE ON segment
BEGIN
    SELECT RAISE(ABORT, 'the record only grows');
END;
