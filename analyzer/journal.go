package analyzer

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/crawl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A Journal keeps a crawl's results as they come, so that the same crawl can go on after an interruption.
// Its entries are JSON texts without line breaks, and are appended one at a time.
type Journal interface {
	// Entries returns all that have been appended, in order.
	Entries(context.Context) ([][]byte, error)
	// Append returns once the entry would outlast this process.
	Append(ctx context.Context, entry []byte) error
}

// ErrOtherJournal is the error of a crawl whose journal is of another site, other options or another version of this program.
var ErrOtherJournal = errors.New("the journal is of another crawl")

// A journalHead is a journal's first entry. It holds all that decides which pages are read and what is kept of them.
// How fast they are read, and with which secret, may change.
type journalHead struct {
	Journal string
	URL     string
	Options map[string]string
}

func (o CrawlOptions) journalHead(site *url.URL, bot report.Bot) journalHead {
	digest := func(texts []string) string {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(texts, "\n"))))
	}
	folder := o.From
	if folder != "" {
		folder, _ = filepath.Abs(folder)
	}
	return journalHead{Journal: "unscripted " + Version(), URL: site.String(), Options: map[string]string{
		"folder": folder, "device": o.device(), "owner": strconv.FormatBool(o.Owner), "preview": o.PreviewOf, "bot": bot.UserAgent,
		"limit on pages": strconv.Itoa(o.maxPages()), "list": digest(o.URLs),
		"expected texts": digest(append([]string{o.ExpectKey}, o.Expect...)),
		"headers' names": digest(slices.Sorted(maps.Keys(o.Header))), "keeping of text": strconv.FormatBool(o.KeepText),
	}}
}

// openJournal returns nil if the crawl keeps none.
func (o CrawlOptions) openJournal(ctx context.Context, site *url.URL, bot report.Bot) (*crawl.Journal, error) {
	if o.Journal == nil {
		return nil, nil //nolint:nilnil // a nil journal keeps nothing
	}
	entries, err := o.Journal.Entries(ctx)
	if err != nil {
		return nil, err
	}
	head := o.journalHead(site, bot)
	if len(entries) == 0 {
		first, _ := json.Marshal(head)
		entries, err = [][]byte{first}, o.Journal.Append(ctx, first)
	} else {
		err = head.check(entries[0])
	}
	if err != nil {
		return nil, err
	}
	journal, err := crawl.NewJournal(entries[1:], o.Journal.Append)
	if err != nil {
		return nil, fmt.Errorf("%w, or %w", ErrOtherJournal, err)
	}
	return journal, nil
}

func (h journalHead) check(entry []byte) error {
	var kept journalHead
	_ = json.Unmarshal(entry, &kept) // anything else has no head
	switch {
	case kept.Journal == "":
		return fmt.Errorf("%w, or is no journal", ErrOtherJournal)
	case kept.URL != h.URL:
		return fmt.Errorf("%w, that of %s", ErrOtherJournal, kept.URL)
	case kept.Journal != h.Journal:
		return fmt.Errorf("%w, made by %s", ErrOtherJournal, kept.Journal)
	}
	for _, name := range slices.Sorted(maps.Keys(h.Options)) {
		if kept.Options[name] != h.Options[name] {
			return fmt.Errorf("%w, which differs in its %s", ErrOtherJournal, name)
		}
	}
	return nil
}
