-- A number is what visitors know a row by. It rises with the id, but need not count the rows before it.

ALTER TABLE submissions ADD COLUMN number INTEGER NOT NULL DEFAULT 0;
UPDATE submissions SET number = id;

ALTER TABLE clarifications ADD COLUMN number INTEGER NOT NULL DEFAULT 0;
UPDATE clarifications SET number = id;
