-- +goose Up
ALTER TABLE watches ADD COLUMN kind TEXT NOT NULL DEFAULT 'robots';
ALTER TABLE watches ADD COLUMN lang TEXT NOT NULL DEFAULT 'en';
ALTER TABLE watches ADD COLUMN max_pages INTEGER NOT NULL DEFAULT 0;
ALTER TABLE watches ADD COLUMN is_pending BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE watches ADD COLUMN standing TEXT NOT NULL DEFAULT '{}';
-- A hash of the kind and the URL. It is NULL for the first release's watches, of which two may be alike.
ALTER TABLE watches ADD COLUMN subject TEXT;
CREATE UNIQUE INDEX watches_by_subject ON watches (owner, subject);
CREATE INDEX watches_pending ON watches (id) WHERE is_pending;

ALTER TABLE watch_events ADD COLUMN news TEXT NOT NULL DEFAULT '{}';

-- A monitor keeps two reports: its baseline and its latest.
CREATE TABLE watch_reports (
    watch_id TEXT NOT NULL REFERENCES watches ON DELETE CASCADE,
    role     TEXT NOT NULL,
    json     TEXT NOT NULL,
    PRIMARY KEY (watch_id, role)
);
