package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// A Summary is what lists need of a report, besides its outcome and its score. Its JSON must stay readable for every later release.
type Summary struct {
	// FinalURL is where the redirects led, if the site answered. FinalPage is its key, which is only written.
	FinalURL  string `json:"final_url,omitempty"`
	FinalPage string `json:"-"`
	// Concern is the gravest, if there is any, and Count says of how many things it holds.
	Concern Concern `json:"concern,omitempty"`
	Count   int     `json:"count,omitzero"`
}

// A Concern is a reason not to show a result in green.
type Concern string

// The concerns.
const (
	EnginesExcluded     Concern = "engines_excluded"
	EnginesLimited      Concern = "engines_limited"
	EnginesUnknown      Concern = "engines_unknown"
	PagesExcluded       Concern = "pages_excluded"
	PagesLost           Concern = "pages_lost"
	PagesLimited        Concern = "pages_limited"
	PagesUnknown        Concern = "pages_unknown"
	DisclosuresMissing  Concern = "disclosures_missing"
	DisclosuresInDoubt  Concern = "disclosures_in_doubt"
	PicturesAtRisk      Concern = "pictures_at_risk"
	PicturesToReview    Concern = "pictures_to_review"
	AnswersUnread       Concern = "answers_unread"
	QuestionsUnanswered Concern = "questions_unanswered"
	CriticalFindings    Concern = "critical_findings"
	Warnings            Concern = "warnings"
)

// SaveSummary stores an analysis's summary, and the keys that put it into its page's history.
func (q Queries) SaveSummary(ctx context.Context, a Analysis) error {
	var finalHash string
	if a.Summary != nil && a.Summary.FinalPage != "" {
		finalHash = hashOf(a.Summary.FinalPage)
	}
	// An analysis that has ended since it was read keeps its summary.
	return q.exec(ctx, `UPDATE analyses SET page_hash = $2, final_hash = $3, summary = $4 WHERE id = $1 AND summary = 'null'`,
		a.ID, hashOf(a.Page), finalHash, asJSON(&a.Summary))
}

// AnalysesWithoutPage returns some of the owner's that an earlier release stored, those of the site first.
func (q Queries) AnalysesWithoutPage(ctx context.Context, owner, site string, limit int) ([]Analysis, error) {
	return all(ctx, q, (*Analysis).columns,
		selectAnalyses+`WHERE owner = $1 AND page_hash = '' ORDER BY site = $2 DESC, id DESC LIMIT $3`, owner, site, limit)
}

// A Filter chooses among an owner's analyses. The zero value takes all.
type Filter struct {
	// Page is the key of any address of the page whose history is wanted.
	Page string
	Kind string
	// Before and After are ids, which are UUIDs of version 7 and sort by time.
	Before, After string
}

// inHistory takes the analyses that asked for a page or ended at it, and those of any address that led to it when last read.
const inHistory = `id IN (
	SELECT id FROM analyses WHERE owner = $1 AND final_hash = $%[1]d
	UNION SELECT id FROM analyses WHERE owner = $1 AND page_hash = $%[1]d
	UNION SELECT id FROM analyses WHERE owner = $1 AND page_hash IN (
		SELECT typed FROM (SELECT DISTINCT page_hash AS typed FROM analyses WHERE owner = $1 AND final_hash = $%[1]d) AS spellings
		WHERE $%[1]d = (SELECT final_hash FROM analyses WHERE owner = $1 AND page_hash = typed AND final_hash <> '' ORDER BY id DESC LIMIT 1)))`

// Analyses returns the owner's, newest first. With After, they are those next to that id.
func (q Queries) Analyses(ctx context.Context, owner string, filter Filter, limit int) ([]Analysis, error) {
	where, order, args := `owner = $1`, `DESC`, []any{owner, limit}
	restrict := func(condition, value string) {
		if value != "" {
			args = append(args, text(value))
			where += ` AND ` + fmt.Sprintf(condition, len(args))
		}
	}
	restrict(`kind = $%d`, filter.Kind)
	restrict(`id < $%d`, filter.Before)
	restrict(`id > $%d`, filter.After)
	if filter.Page != "" {
		target, err := q.targetOf(ctx, owner, hashOf(filter.Page))
		if err != nil {
			return nil, err
		}
		restrict(inHistory, target)
	}
	if filter.After != "" {
		order = `ASC`
	}
	found, err := all(ctx, q, (*Analysis).columns, selectAnalyses+`WHERE `+where+` ORDER BY id `+order+` LIMIT $2`, args...)
	if filter.After != "" {
		slices.Reverse(found)
	}
	return found, err
}

// targetOf returns the hash of the page to which an address led when it was last read.
func (q Queries) targetOf(ctx context.Context, owner, pageHash string) (string, error) {
	target, err := one(ctx, q, itself[string],
		`SELECT final_hash FROM analyses WHERE owner = $1 AND page_hash = $2 AND final_hash <> '' ORDER BY id DESC LIMIT 1`, owner, pageHash)
	if errors.Is(err, ErrNotFound) {
		return pageHash, nil
	}
	return target, err
}
