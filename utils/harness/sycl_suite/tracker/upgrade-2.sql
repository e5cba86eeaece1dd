-- From format 1 to format 2.

-- Whether later runs may take this one for their baseline: see Role.
ALTER TABLE runs ADD COLUMN role TEXT NOT NULL DEFAULT 'base';
ALTER TABLE runs ADD COLUMN branch TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN seed TEXT;
-- Separated by semicolons. A device that had vanished is among them.
ALTER TABLE runs ADD COLUMN devices TEXT NOT NULL DEFAULT '';
UPDATE runs SET devices = (
  SELECT coalesce(replace(group_concat(DISTINCT device), ',', ';'), '')
  FROM results INDEXED BY results_by_run CROSS JOIN series ON series.id = series
  WHERE run = runs.id);

-- The names of the cases that ran, one a line, compressed with zlib. Most results share a list.
CREATE TABLE case_lists (
  id INTEGER PRIMARY KEY,
  digest TEXT NOT NULL UNIQUE,
  names BLOB NOT NULL
);
ALTER TABLE results ADD COLUMN cases INTEGER REFERENCES case_lists;
ALTER TABLE results ADD COLUMN edition TEXT NOT NULL DEFAULT '';

-- The numbers of the attempts that showed the failure, separated by commas.
ALTER TABLE failures ADD COLUMN shown TEXT NOT NULL DEFAULT '';
-- Its largest extent, and the most RUN lines that it showed in. NULL if not known.
ALTER TABLE failures ADD COLUMN extent INTEGER;
ALTER TABLE failures ADD COLUMN lines INTEGER NOT NULL DEFAULT 1;
ALTER TABLE failures ADD COLUMN excuse TEXT NOT NULL DEFAULT '';
UPDATE failures SET
  shown = (SELECT coalesce(group_concat(number), failures.attempt) FROM attempts
           WHERE result = failures.result AND number >= failures.attempt AND outcome != 'pass'),
  excuse = (SELECT CASE verdict WHEN 'known' THEN 'known-flake' WHEN 'preexisting' THEN verdict
                   ELSE '' END
            FROM results WHERE id = failures.result);
