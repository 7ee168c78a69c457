-- +goose Up
-- The hashes of the page keys of the typed address and of the final one. Earlier rows get them, and a summary, when next listed.
ALTER TABLE analyses ADD COLUMN page_hash TEXT NOT NULL DEFAULT '';
ALTER TABLE analyses ADD COLUMN final_hash TEXT NOT NULL DEFAULT '';
ALTER TABLE analyses ADD COLUMN summary TEXT NOT NULL DEFAULT 'null';
CREATE INDEX analyses_by_page ON analyses (owner, page_hash, id);
CREATE INDEX analyses_by_final_page ON analyses (owner, final_hash, id);

ALTER TABLE catalogue_changes ADD COLUMN messages TEXT NOT NULL DEFAULT '{}';

CREATE TABLE licences (
    owner       TEXT NOT NULL,
    id          TEXT NOT NULL,
    picture     TEXT NOT NULL,
    terms       TEXT NOT NULL,
    recorded_at BIGINT NOT NULL,
    PRIMARY KEY (owner, id)
);
