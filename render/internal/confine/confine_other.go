//go:build !linux

// Package confine takes files, the network and privileges from a browser. It works on Linux alone.
package confine

import "errors"

// Supported reports whether this system can confine a program.
const Supported = false

// A Jail is the confinement of one program. On this system, all its methods fail.
type Jail struct{}

// New returns the jail of a program.
func New(string) *Jail { return &Jail{} }

// HasLandlock is false.
func (*Jail) HasLandlock() bool { return false }

// Run does not call its function.
func (*Jail) Run(string, func()) error { return errors.ErrUnsupported }

// CanRead fails.
func (*Jail) CanRead(string) (bool, error) { return true, errors.ErrUnsupported }

// Gaps fails.
func (*Jail) Gaps(string) ([]string, error) { return nil, errors.ErrUnsupported }
