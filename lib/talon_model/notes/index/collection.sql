-- notes.db and records.db. Append only: the number of steps applied is the stored format's version.

-- Step 1
CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    problem TEXT NOT NULL,
    origin TEXT NOT NULL  -- a file's stamp when it was read, or the whole of a record as JSON
);
CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, since vectors are held in memory by id
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    digest BLOB NOT NULL,  -- of what is embedded
    text TEXT NOT NULL
);
CREATE INDEX passages_by_document ON passages (document);
CREATE INDEX passages_by_digest ON passages (digest);

CREATE TABLE vectors (passage INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE, vector BLOB);
CREATE INDEX vectors_made ON vectors (passage) WHERE vector IS NOT NULL;
CREATE INDEX vectors_missing ON vectors (passage) WHERE vector IS NULL;

CREATE VIRTUAL TABLE keywords USING fts5 (
    words, tokenize = "porter unicode61 remove_diacritics 0 categories 'L* N* M*'"
);
CREATE TRIGGER forget_keywords AFTER DELETE ON passages BEGIN
    DELETE FROM keywords WHERE rowid = old.id;
END;

-- Step 2
ALTER TABLE documents ADD COLUMN changed TEXT;  -- the day on which its file last was
ALTER TABLE documents ADD COLUMN withheld INTEGER NOT NULL DEFAULT 0;
ALTER TABLE passages ADD COLUMN page INTEGER;
ALTER TABLE passages ADD COLUMN heading TEXT NOT NULL DEFAULT '';
ALTER TABLE passages ADD COLUMN day TEXT;

-- Format 1 knew fewer kinds of tag. Every note is read again before it is shown, since its stamp is
-- old. Those that may bear the usual tag, and PDFs, whose keywords were not kept, leave the file now.
DELETE FROM documents WHERE path NOT LIKE 'record:%' AND (
    path LIKE '%.pdf' OR id IN (
        SELECT document FROM passages
        WHERE id IN (SELECT rowid FROM keywords WHERE keywords MATCH 'private OR (public AND false)')
    )
);
INSERT INTO keywords (keywords) VALUES ('optimize');

-- Step 3
-- Format 2 missed a tag that touched other text. Those that may bear the usual one leave the file now.
DELETE FROM documents WHERE path NOT LIKE 'record:%' AND id IN (
    SELECT document FROM passages WHERE id IN (SELECT rowid FROM keywords WHERE keywords MATCH 'private')
);
INSERT INTO keywords (keywords) VALUES ('optimize');
