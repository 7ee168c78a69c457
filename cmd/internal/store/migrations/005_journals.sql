-- +goose Up
-- A crawl has a journal from its start to its end.
CREATE TABLE journals (
    analysis_id TEXT PRIMARY KEY REFERENCES analyses ON DELETE CASCADE,
    -- The one job of River's that may write, and the last of its attempts that did.
    job_id      BIGINT NOT NULL,
    attempt     INTEGER NOT NULL
);

CREATE TABLE journal_entries (
    analysis_id TEXT NOT NULL REFERENCES journals ON DELETE CASCADE,
    number      INTEGER NOT NULL,
    entry       BYTEA NOT NULL,
    PRIMARY KEY (analysis_id, number)
);
