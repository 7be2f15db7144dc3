-- Format version 3 adds studies, cards, failures, policies, rulings and decisions, which version 2 cannot read. The
-- tables are the same.

PRAGMA user_version = 3;
