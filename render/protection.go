package render

import "fmt"

// A Protection is what holds a page that has broken into the browser.
type Protection int

// The protections, from the strongest.
const (
	// Sandbox is Chromium's own.
	Sandbox Protection = iota
	// Confined is what takes its place on Linux: no network, no capabilities, and no files but the system's and its own.
	Confined
	// ConfinedWithoutLandlock lacks the limit on files, which this kernel cannot set.
	ConfinedWithoutLandlock
	// Unprotected is a browser without its sandbox, on another system than Linux.
	Unprotected
)

// Protection returns the one that the pool's browsers run under.
func (p *Pool) Protection() Protection {
	switch {
	case p.sandbox:
		return Sandbox
	case p.jail == nil:
		return Unprotected
	case p.jail.HasLandlock():
		return Confined
	}
	return ConfinedWithoutLandlock
}

// Exposes reports whether a page that has broken into the browser could read a file.
func (p *Pool) Exposes(file string) (bool, error) {
	if p.jail == nil {
		return !p.sandbox, nil
	}
	exposed, err := p.jail.CanRead(file)
	if err != nil {
		return true, cannotConfine(err)
	}
	return exposed, nil
}

// TryConfinement does, under the browser's confinement, what that is to prevent. It names
// what succeeded, in words such as "read this user's files". It is for a pool that is confined.
func (p *Pool) TryConfinement() (gaps []string, _ error) {
	scratch, err := privateDir()
	if err != nil {
		return nil, err
	}
	defer removeAll(scratch)
	gaps, err = p.jail.Gaps(scratch)
	if err != nil {
		return nil, cannotConfine(err)
	}
	return gaps, nil
}

func cannotConfine(err error) *LaunchError {
	return &LaunchError{fmt.Sprintf("Chromium's sandbox is off, "+
		"and the browser cannot be confined in its place: %v (see docs/reference/deployment.md)", err)}
}
