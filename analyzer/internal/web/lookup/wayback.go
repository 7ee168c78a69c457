package lookup

import (
	"context"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// firstArchived asks the CDX server, which lists a URL's captures from the oldest, after a row of headings.
func (s *Services) firstArchived(ctx context.Context, visit *fetch.Visit, domain string) (*int, error) {
	u, err := weburl.Parse(s.at.Wayback)
	if err != nil {
		return nil, err
	}
	query := u.Query()
	for name, value := range map[string]string{"url": domain, "output": "json", "fl": "timestamp", "limit": "1"} {
		query.Set(name, value)
	}
	u.RawQuery = query.Encode()
	rows, err := getJSON[[][1]string](ctx, visit, s.servers.of(archiveService, u.Host), u, "application/json")
	if err != nil {
		return nil, err
	}
	if len(rows) < 2 {
		return nil, message.New("card.no-capture", "the Wayback Machine has no capture of it")
	}
	captured, err := time.Parse("20060102150405", rows[1][0])
	if err != nil {
		return nil, message.New("card.no-date", "the answer of {host} has no date").Text("host", u.Host)
	}
	return new(captured.Year()), nil
}
