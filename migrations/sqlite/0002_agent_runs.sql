-- Format version 2 adds kinds of record and fields of runs, which version 1 would misread. The tables are the same.

PRAGMA user_version = 2;
