PRAGMA application_id = 1398358860;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE attempts (
  result INTEGER NOT NULL REFERENCES results,
  number INTEGER NOT NULL,
  outcome TEXT NOT NULL,
  duration REAL NOT NULL,
  -- Text, because SQLite's integers are signed.
  seed TEXT,
  PRIMARY KEY (result, number)
) WITHOUT ROWID;
INSERT INTO "attempts" VALUES(1,1,'pass',0.01,'1');
INSERT INTO "attempts" VALUES(2,1,'hang',0.01,'2');
INSERT INTO "attempts" VALUES(2,2,'pass',0.01,'2');
INSERT INTO "attempts" VALUES(3,1,'fail',0.01,'3');
INSERT INTO "attempts" VALUES(3,2,'fail',0.01,'3');
INSERT INTO "attempts" VALUES(3,3,'fail',0.01,'3');
CREATE TABLE case_lists (
  id INTEGER PRIMARY KEY,
  digest TEXT NOT NULL UNIQUE,
  names BLOB NOT NULL
);
INSERT INTO "case_lists" VALUES(1,'792c14800a96752c',X'789CCBC94F4CE12A2EC92F4A050014CE03D8');
CREATE TABLE failures (
  result INTEGER NOT NULL REFERENCES results,
  signature INTEGER NOT NULL REFERENCES signatures,
  case_name TEXT NOT NULL,
  outcome TEXT NOT NULL,
  attempt INTEGER NOT NULL,
  series INTEGER NOT NULL REFERENCES series,
  finished REAL NOT NULL, shown TEXT NOT NULL DEFAULT '', extent INTEGER, lines INTEGER NOT NULL DEFAULT 1, excuse TEXT NOT NULL DEFAULT '',
  PRIMARY KEY (result, signature, case_name, outcome)
) WITHOUT ROWID;
INSERT INTO "failures" VALUES(2,1,'','hang',1,1,1800172860.0,'1',1,1,'');
INSERT INTO "failures" VALUES(3,2,'store','fail',1,1,1800259260.0,'1,2,3',1,1,'');
CREATE TABLE outputs (
  result INTEGER PRIMARY KEY REFERENCES results,
  series INTEGER NOT NULL REFERENCES series,
  text BLOB NOT NULL
);
INSERT INTO "outputs" VALUES(2,1,X'789C0B770CF2F3F473B75228C9C82C5600A294D482A2D4E4C492D4142E0083360960');
INSERT INTO "outputs" VALUES(3,1,X'789C73760C7655C8C94F4CB15228482C2EE62A2EC92F4AB552C849CC4B5530B55248CF2F5130D05148AD28484D2E494D5130E272066980AA4A4BCCCCE10200BEBD14CB');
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
  ordinal INTEGER, cases INTEGER REFERENCES case_lists, edition TEXT NOT NULL DEFAULT '',
  -- Recording a result twice changes nothing.
  UNIQUE (series, finished)
);
INSERT INTO "results" VALUES(1,1,1,1800086460.0,'lab-1','1.2','pass','pass',1,0,0,0,0.01,1,1,'0123456789abcdef');
INSERT INTO "results" VALUES(2,1,2,1800172860.0,'lab-1','1.2','flaky','hang',2,1,1,1,0.01,2,1,'0123456789abcdef');
INSERT INTO "results" VALUES(3,1,3,1800259260.0,'lab-1','1.2','regression','fail',3,3,0,2,NULL,NULL,1,'0123456789abcdef');
CREATE TABLE runs (
  id INTEGER PRIMARY KEY,
  uuid TEXT NOT NULL UNIQUE,
  started REAL NOT NULL,
  toolchain TEXT NOT NULL,
  revision TEXT NOT NULL
, role TEXT NOT NULL DEFAULT 'base', branch TEXT NOT NULL DEFAULT '', seed TEXT, devices TEXT NOT NULL DEFAULT '');
INSERT INTO "runs" VALUES(1,'run-1',1800086400.0,'2025.3.2','r1','base','','1','opencl:cpu');
INSERT INTO "runs" VALUES(2,'run-2',1800172800.0,'2025.3.2','r2','base','','2','opencl:cpu');
INSERT INTO "runs" VALUES(3,'run-3',1800259200.0,'2025.3.2','r3','base','','3','opencl:cpu');
CREATE TABLE series (
  id INTEGER PRIMARY KEY,
  test TEXT NOT NULL,
  device TEXT NOT NULL,
  is_full INTEGER NOT NULL,
  -- How many of its runs count towards its rates. Each attempt that is no retry is a run.
  counted INTEGER NOT NULL DEFAULT 0,
  UNIQUE (test, device, is_full)
);
INSERT INTO "series" VALUES(1,'A/t.cpp','opencl:cpu',0,2);
CREATE TABLE signatures (
  id INTEGER PRIMARY KEY,
  text TEXT NOT NULL UNIQUE
);
INSERT INTO "signatures" VALUES(1,'timed out');
INSERT INTO "signatures" VALUES(2,'lane N: got N, expected N');
CREATE INDEX runs_by_revision ON runs (revision);
CREATE INDEX results_by_run ON results (run, series);
CREATE INDEX working ON results (series, finished) WHERE verdict IN ('pass', 'fixed', 'flaky');
CREATE INDEX flakes ON results (series, ordinal, retries, failed, hung, finished)
  WHERE verdict = 'flaky';
CREATE INDEX failures_by_signature ON failures (series, signature, finished);
CREATE INDEX failures_by_time ON failures (series, finished);
CREATE INDEX outputs_by_series ON outputs (series);
COMMIT;
