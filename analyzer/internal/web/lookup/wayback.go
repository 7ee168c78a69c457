package lookup

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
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
		return nil, errors.New("the Wayback Machine has no capture of it")
	}
	captured, err := time.Parse("20060102150405", rows[1][0])
	if err != nil {
		return nil, fmt.Errorf("the answer of %s has no date", u.Host)
	}
	return new(captured.Year()), nil
}
