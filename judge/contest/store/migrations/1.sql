-- Times are nanoseconds since 1970.

CREATE TABLE contest (
  id     TEXT NOT NULL,
  seed   INTEGER NOT NULL,
  timing TEXT NOT NULL DEFAULT '{}', -- JSON
  roster TEXT NOT NULL DEFAULT ''    -- a slow hash of the accounts file last read
) STRICT;

CREATE TABLE accounts (
  id        INTEGER PRIMARY KEY,
  name      TEXT NOT NULL,
  display   TEXT NOT NULL,
  grouping  TEXT NOT NULL,
  hash      TEXT NOT NULL, -- empty until it has a password
  organiser INTEGER NOT NULL
) STRICT;

CREATE TABLE sessions (
  digest  BLOB PRIMARY KEY, -- of the cookie, so that a backup signs nobody in
  account INTEGER NOT NULL REFERENCES accounts,
  expires INTEGER NOT NULL
) STRICT;
CREATE INDEX sessions_by_account ON sessions (account, expires);

CREATE TRIGGER new_password AFTER UPDATE OF hash ON accounts WHEN old.hash != new.hash BEGIN
  DELETE FROM sessions WHERE account = new.id;
END;

CREATE TABLE submissions (
  id       INTEGER PRIMARY KEY,
  account  INTEGER NOT NULL REFERENCES accounts,
  problem  TEXT NOT NULL,
  language TEXT NOT NULL,
  file     TEXT NOT NULL,
  time     INTEGER NOT NULL,
  counts   INTEGER NOT NULL,
  attempt  INTEGER NOT NULL,
  judged   INTEGER NOT NULL, -- the attempt that gave the outcome, or 0
  outcome  TEXT NOT NULL     -- JSON
) STRICT;

-- The bulky parts lie apart, so that starting reads none of them.
CREATE TABLE sources (
  submission INTEGER PRIMARY KEY REFERENCES submissions,
  text       BLOB NOT NULL
) STRICT;

CREATE TABLE reports (
  submission INTEGER PRIMARY KEY REFERENCES submissions,
  report     TEXT NOT NULL,               -- JSON
  hunt       TEXT NOT NULL DEFAULT 'null' -- JSON
) STRICT;

CREATE TABLE clarifications (
  id       INTEGER PRIMARY KEY,
  asker    INTEGER NOT NULL, -- 0 for an announcement
  problem  TEXT NOT NULL,
  question TEXT NOT NULL,
  asked    INTEGER NOT NULL,
  answer   TEXT NOT NULL,
  answered INTEGER NOT NULL,
  public   INTEGER NOT NULL
) STRICT;
