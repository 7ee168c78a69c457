package fetch

import (
	"net/url"

	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// CheckBounds fails for a document that the visit's OnlyOn rules out.
func (v *Visit) CheckBounds(u *url.URL) error {
	if v.access.OnlyOn == nil || v.access.OnlyOn(u.String()) {
		return nil
	}
	return NewError(Disallowed, message.New("fetch.not-own-site", "it leads to {origin}, which is not one of the operator's own sites").
		Text("origin", weburl.Origin(u)))
}
