package images

import (
	"context"
	"crypto/sha256"
	"encoding/json/v2"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

const passportSuffix = ".unscripted-passport.json"

func hashOf(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }

// readPassport returns the passport beside a picture, or nil. A redirect is not followed: most lead to a page for errors.
func (a *auditor) readPassport(ctx context.Context, picture *url.URL) *report.Passport {
	const maxBytes = 16 << 10
	u := &url.URL{
		Scheme: picture.Scheme, Host: picture.Host, Path: picture.Path + passportSuffix, RawPath: picture.EscapedPath() + passportSuffix,
	}
	resp, err := a.Get(ctx, u, fetch.Request{Accept: "application/json", MaxBytes: maxBytes})
	var passport report.Passport
	if err != nil || resp.Status != http.StatusOK || json.Unmarshal(resp.Body, &passport) != nil ||
		passport.Hash == "" || passport.Source == "" || passport.Licence == "" {
		return nil
	}
	passport.Hash = "sha256:" + strings.TrimPrefix(strings.ToLower(passport.Hash), "sha256:")
	return &passport
}

func (f *file) hasValidPassport() bool { return f.passport != nil && f.passport.Hash == f.hash }
