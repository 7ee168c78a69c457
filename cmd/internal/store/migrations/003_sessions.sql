-- +goose Up
CREATE TABLE sessions (
    token_hash TEXT PRIMARY KEY,
    -- Ties the session to the API key that began it, and tells nothing of that key without the token.
    proof      TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);

-- The names of the API keys that some server accepts.
CREATE TABLE key_names (
    name    TEXT PRIMARY KEY,
    seen_at BIGINT NOT NULL
);

-- One row, which is written to learn whether writing works.
CREATE TABLE write_probe (
    id     INTEGER PRIMARY KEY,
    filler TEXT NOT NULL
);
