package fetch

import (
	"net/url"

	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
)

// CheckBounds fails for a document that the visit's OnlyOn rules out.
func (v *Visit) CheckBounds(u *url.URL) error {
	if v.access.OnlyOn == nil || v.access.OnlyOn(u.String()) {
		return nil
	}
	return failure(Disallowed, "it leads to %s, which is not one of the operator's own sites", weburl.Origin(u))
}
