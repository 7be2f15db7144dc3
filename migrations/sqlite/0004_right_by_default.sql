-- Format version 4 adds kinds of record and fields that version 3 cannot read. The tables are the same.

PRAGMA user_version = 4;
