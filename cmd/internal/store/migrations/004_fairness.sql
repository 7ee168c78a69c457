-- +goose Up
-- With these, finding whose job is next takes a few look-ups for each owner, however long the backlog is.
CREATE INDEX river_job_by_owner ON river_job (state, queue, (coalesce(args ->> 'owner', '')), scheduled_at, id);
CREATE INDEX river_job_by_start ON river_job (queue, (coalesce(args ->> 'owner', '')), attempted_at) WHERE attempted_at IS NOT NULL;

-- Who has or last had the site, and who else was the first to ask for it since.
ALTER TABLE turns ADD COLUMN owner TEXT NOT NULL DEFAULT '';
ALTER TABLE turns ADD COLUMN next_owner TEXT NOT NULL DEFAULT '';
-- When the pause began, the origins whose robots.txt asked for it, and when those may be read again.
ALTER TABLE turns ADD COLUMN left_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE turns ADD COLUMN origins TEXT NOT NULL DEFAULT '[]';
ALTER TABLE turns ADD COLUMN recheck_at BIGINT NOT NULL DEFAULT 0;
