-- Format 1. Each upgrade-N.sql adds to it.

CREATE TABLE runs (
  id INTEGER PRIMARY KEY,
  uuid TEXT NOT NULL UNIQUE,
  started REAL NOT NULL,
  toolchain TEXT NOT NULL,
  revision TEXT NOT NULL
);
CREATE INDEX runs_by_revision ON runs (revision);

-- One test on one device. A --full run is other work, so it has a series of its own.
CREATE TABLE series (
  id INTEGER PRIMARY KEY,
  test TEXT NOT NULL,
  device TEXT NOT NULL,
  is_full INTEGER NOT NULL,
  -- How many of its runs count towards its rates. Each attempt that is no retry is a run.
  counted INTEGER NOT NULL DEFAULT 0,
  UNIQUE (test, device, is_full)
);

CREATE TABLE results (
  id INTEGER PRIMARY KEY,
  series INTEGER NOT NULL REFERENCES series,
  run INTEGER NOT NULL REFERENCES runs,
  finished REAL NOT NULL,
  machine TEXT NOT NULL,
  driver TEXT NOT NULL,
  verdict TEXT NOT NULL,
  -- The rest sums up the attempts, so that a query need not read them.
  outcome TEXT NOT NULL,
  attempts INTEGER NOT NULL,
  failed INTEGER NOT NULL,
  hung INTEGER NOT NULL,
  -- The attempts after the first one that failed.
  retries INTEGER NOT NULL,
  -- The longest attempt that ran to its end, for a result that says how long the test takes.
  duration REAL,
  -- The series' `counted` just after this result, if the result counts.
  ordinal INTEGER,
  -- Recording a result twice changes nothing.
  UNIQUE (series, finished)
);
CREATE INDEX results_by_run ON results (run, series);
CREATE INDEX working ON results (series, finished) WHERE verdict IN ('pass', 'fixed', 'flaky');
CREATE INDEX flakes ON results (series, ordinal, retries, failed, hung, finished)
  WHERE verdict = 'flaky';

CREATE TABLE attempts (
  result INTEGER NOT NULL REFERENCES results,
  number INTEGER NOT NULL,
  outcome TEXT NOT NULL,
  duration REAL NOT NULL,
  -- Text, because SQLite's integers are signed.
  seed TEXT,
  PRIMARY KEY (result, number)
) WITHOUT ROWID;

CREATE TABLE signatures (
  id INTEGER PRIMARY KEY,
  text TEXT NOT NULL UNIQUE
);

-- Each distinct failure of a result, with the first attempt that showed it.
CREATE TABLE failures (
  result INTEGER NOT NULL REFERENCES results,
  signature INTEGER NOT NULL REFERENCES signatures,
  case_name TEXT NOT NULL,
  outcome TEXT NOT NULL,
  attempt INTEGER NOT NULL,
  series INTEGER NOT NULL REFERENCES series,
  finished REAL NOT NULL,
  PRIMARY KEY (result, signature, case_name, outcome)
) WITHOUT ROWID;
CREATE INDEX failures_by_signature ON failures (series, signature, finished);
CREATE INDEX failures_by_time ON failures (series, finished);

-- What the failed attempts of a series' latest failures printed, compressed with zlib.
CREATE TABLE outputs (
  result INTEGER PRIMARY KEY REFERENCES results,
  series INTEGER NOT NULL REFERENCES series,
  text BLOB NOT NULL
);
CREATE INDEX outputs_by_series ON outputs (series);
