-- What the accounts file last said of an account, so that only an edit to its row changes it.
ALTER TABLE accounts ADD COLUMN listed TEXT NOT NULL DEFAULT 'null'; -- JSON
