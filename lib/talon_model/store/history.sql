-- history.db. Append only: the number of steps applied is the stored format's version.

-- Step 1
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    characters_through INTEGER NOT NULL, -- a running total, so that the size bound needs no scan
    started REAL NOT NULL,
    recipe TEXT NOT NULL,
    label TEXT NOT NULL,
    say TEXT NOT NULL,
    instruction TEXT NOT NULL,
    route TEXT,
    meta TEXT NOT NULL,
    takeaways TEXT NOT NULL,
    contexts TEXT NOT NULL,
    answer TEXT NOT NULL,
    source TEXT NOT NULL,
    reference TEXT NOT NULL
);
CREATE INDEX runs_by_size ON runs (characters_through);

-- Step 2
ALTER TABLE runs ADD COLUMN intent TEXT;
ALTER TABLE runs ADD COLUMN concern TEXT NOT NULL DEFAULT '';

-- Step 3
ALTER TABLE runs ADD COLUMN shows_changes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN doubted_changes TEXT; -- any others can be found again from the texts
CREATE TABLE pages (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, text TEXT NOT NULL, path TEXT);

-- Step 4
ALTER TABLE runs ADD COLUMN language TEXT NOT NULL DEFAULT '';
