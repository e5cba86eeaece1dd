-- From format 2 to format 3.

-- Of the revision: the first line of its message, and its page on the web.
ALTER TABLE runs ADD COLUMN subject TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN link TEXT NOT NULL DEFAULT '';
-- Where the toolchain was, and a JSON object with the digest of each component.
ALTER TABLE runs ADD COLUMN prefix TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN components TEXT NOT NULL DEFAULT '{}';

-- Each test's latest failure on each device, whole, so that it can be run again and reported.
-- Runs that are no part of any history are here too.
CREATE TABLE latest_failures (
  test TEXT NOT NULL,
  device TEXT NOT NULL,
  finished REAL NOT NULL,
  -- A result file with that one result, compressed with zlib.
  run BLOB NOT NULL,
  PRIMARY KEY (test, device)
);
