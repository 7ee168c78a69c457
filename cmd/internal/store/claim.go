package store

import (
	"context"
	"strings"
	"time"

	"github.com/riverqueue/river/rivertype"
)

// A Claim asks for a job of one of River's queues.
type Claim struct {
	Queue, Worker string
	// OnlyStarved takes only a job that has been due for half a second, and whose owner has none running in the queue.
	OnlyStarved bool
}

// claimJob picks the owner with the fewest running jobs, and among those the one whose last job began longest ago.
// It steps through the owners by index, so that no backlog is read. The words in braces are replaced below.
const claimJob = `
WITH RECURSIVE owners (name) AS (
	SELECT (SELECT {owner} FROM river_job WHERE state = 'available' AND queue = $1 ORDER BY {owner} LIMIT 1)
	UNION ALL
	SELECT (SELECT {owner} FROM river_job WHERE state = 'available' AND queue = $1 AND {owner} > name ORDER BY {owner} LIMIT 1)
	FROM owners WHERE name IS NOT NULL
), standings AS (
	SELECT name,
		(SELECT count(*) FROM river_job WHERE state = 'running' AND queue = $1 AND {owner} = name) AS running,
		(SELECT max(attempted_at) FROM river_job WHERE attempted_at IS NOT NULL AND queue = $1 AND {owner} = name) AS last_start,
		(SELECT min(scheduled_at) FROM river_job WHERE state = 'available' AND queue = $1 AND {owner} = name) AS due_at
	FROM owners WHERE name IS NOT NULL
), chosen AS (
	SELECT name FROM standings WHERE due_at <= {now} AND (NOT $3 OR running = 0 AND due_at <= {half a second ago})
	ORDER BY running, last_start NULLS FIRST, due_at LIMIT 1
)
UPDATE river_job SET state = 'running', attempt = attempt + 1, attempted_at = {now}, attempted_by = {worker}
WHERE id = (
	SELECT id FROM river_job WHERE state = 'available' AND queue = $1 AND {owner} = (SELECT name FROM chosen) AND scheduled_at <= {now}
	ORDER BY scheduled_at, id LIMIT 1 {lock}
)
RETURNING id, kind, attempt, max_attempts, {args}, {metadata}, coalesce({errors}, '[]'), EXISTS (
	SELECT 1 FROM river_job AS other
	WHERE other.state = 'available' AND other.queue = $1 AND other.priority = 1 AND other.scheduled_at <= {now} AND other.id <> river_job.id
)`

// ownerOfJob is spelled as in the indexes.
const ownerOfJob = `coalesce(args ->> 'owner', '')`

var (
	claimOnSQLite = strings.NewReplacer(
		"{owner}", ownerOfJob, "{now}", `datetime('now', 'subsec')`, "{half a second ago}", `datetime('now', 'subsec', '-0.5 seconds')`,
		"{worker}", `jsonb_array($2)`, "{lock}", ``,
		"{args}", `json(args)`, "{metadata}", `json(metadata)`, "{errors}", `json(errors)`,
	)
	claimOnPostgres = strings.NewReplacer(
		"{owner}", ownerOfJob, "{now}", `now()`, "{half a second ago}", `now() - interval '0.5 seconds'`,
		"{worker}", `ARRAY[$2::text]`, "{lock}", `FOR UPDATE SKIP LOCKED`,
		"{args}", `args::text`, "{metadata}", `metadata::text`, "{errors}", `to_jsonb(errors)::text`,
	)
)

// A ClaimedJob is running now.
type ClaimedJob struct {
	rivertype.JobRow
	// MoreAreDue saves asking for another when there is none.
	MoreAreDue bool
}

func (j *ClaimedJob) columns() []any {
	return []any{&j.ID, &j.Kind, &j.Attempt, &j.MaxAttempts, &j.EncodedArgs, &j.Metadata, asJSON(&j.Errors), &j.MoreAreDue}
}

// ClaimJob starts the oldest job of the owner whose turn it is, where River would start the oldest of all.
// It fails with ErrNotFound if there is none.
func (s *Store) ClaimJob(ctx context.Context, claim Claim) (ClaimedJob, error) {
	dialect := claimOnPostgres
	if s.IsEmbedded() {
		dialect = claimOnSQLite
	}
	job, err := one(ctx, s.Queries, (*ClaimedJob).columns, dialect.Replace(claimJob), claim.Queue, claim.Worker, claim.OnlyStarved)
	now := time.Now()
	job.Queue, job.State, job.ScheduledAt, job.AttemptedAt = claim.Queue, rivertype.JobStateRunning, now, &now
	return job, err
}
