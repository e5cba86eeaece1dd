-- 10,000 hourly runs of 1,000 tests. Every tenth test is a 5% flake; every hundredth always fails.
PRAGMA cache_size = -1000000;
CREATE TEMP VIEW numbers AS
  WITH RECURSIVE each (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM each LIMIT 10000)
  SELECT n FROM each;
BEGIN;
INSERT INTO runs SELECT n, n, 1.4e9 + n * 3600, '2025.3.2', printf('%040x', n),
  'base', '', n, 'opencl:cpu', '', '', '', '{}' FROM numbers;
INSERT INTO series SELECT n, n || '.cpp', 'opencl:cpu', 0, 10000 * (n % 100 != 1) FROM numbers
  LIMIT 1000;
INSERT INTO signatures VALUES (1, 'got N, expected N');
INSERT INTO results
  SELECT NULL, series, run, finished, 'machine-' || run % 8, '1.0',
    iif(flakes, 'flaky', iif(fails, 'known', 'pass')), iif(flakes OR fails, 'fail', 'pass'),
    1 + flakes, flakes OR fails, 0, flakes, 0.1, iif(fails, NULL, run), NULL, ''
  FROM (SELECT series.id AS series, runs.id AS run, started + series.id AS finished,
          series.id % 10 = 0 AND (runs.id + series.id / 10) % 20 = 0 AS flakes,
          series.id % 100 = 1 AS fails
        FROM runs CROSS JOIN series);
INSERT INTO attempts
  SELECT id, column1, iif(column1 = 1, outcome, 'pass'), 0.1, run
  FROM results CROSS JOIN (VALUES (1), (2)) WHERE column1 <= attempts;
INSERT INTO failures SELECT id, 1, '', 'fail', 1, series, finished, '1', 1, 1,
  iif(verdict = 'known', 'known', '') FROM results WHERE failed;
COMMIT;
