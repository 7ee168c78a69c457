// Package confine takes from a browser what a page that breaks into it could use: files, the network and
// privileges. It needs no privilege and no namespace, so it works in a plain container.
//
// Linux keeps these limits for each thread, and a process inherits them from the thread that starts it.
// So one thread is confined, starts the browser, and is thrown away. The usual libraries confine every
// thread, which would take a second start of the whole program.
package confine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sys/unix"
)

// Supported reports whether this system can confine a program.
const Supported = true

// A Jail is the confinement of one program.
type Jail struct {
	// folders are the program's own.
	folders []string
	// landlock is the kernel's version of Landlock, or 0 if it has none.
	landlock int
	// asNobody makes up for a missing Landlock where we are root, by file permissions.
	asNobody bool
}

// New returns the jail of the program at an absolute path.
func New(program string) *Jail { return newJail(program, landlockVersion()) }

func newJail(program string, landlock int) *Jail {
	j := &Jail{folders: []string{filepath.Dir(program)}, landlock: landlock}
	if target, err := filepath.EvalSymlinks(program); err == nil {
		j.folders = append(j.folders, filepath.Dir(target))
	}
	if landlock == 0 && os.Geteuid() == 0 {
		j.asNobody = nobodyCanRun(program)
	}
	return j
}

// HasLandlock reports whether the kernel limits the files that the program can open.
func (j *Jail) HasLandlock() bool { return j.landlock > 0 }

// Run calls work on a confined thread, and waits for it. A process that work starts is confined too.
// Both may write only in the folder temp, or nowhere if that is "".
func (j *Jail) Run(temp string, work func()) error {
	// The thread shares our memory, and so the signing key. This keeps the program from reading it through /proc.
	if err := unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0); err != nil {
		return fmt.Errorf("hiding this process: %w", err)
	}
	if j.asNobody && temp != "" {
		if err := os.Chown(temp, nobody, nobody); err != nil {
			return err
		}
	}
	return onOwnThread(func() error {
		if err := j.confineThread(temp); err != nil {
			return err
		}
		work()
		return nil
	})
}

func (j *Jail) confineThread(temp string) error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("giving up new privileges: %w", err)
	}
	if j.HasLandlock() {
		if err := limitFiles(j.landlock, j.folders, temp); err != nil {
			return fmt.Errorf("limiting files with Landlock: %w", err)
		}
	}
	if j.asNobody {
		if err := becomeNobody(); err != nil {
			return fmt.Errorf("changing the user: %w", err)
		}
	}
	if err := dropCapabilities(); err != nil {
		return fmt.Errorf("giving up capabilities: %w", err)
	}
	if err := limitCalls(); err != nil {
		return fmt.Errorf("limiting system calls with seccomp: %w", err)
	}
	return nil
}

// onOwnThread runs work on a thread that ends with it.
func onOwnThread(work func() error) error {
	done := make(chan error)
	go func() {
		runtime.LockOSThread()
		if unix.Gettid() != unix.Getpid() {
			done <- work() // Go ends a thread that is left locked
			return
		}
		// The main thread cannot end. While it is held here, the next try gets another.
		defer runtime.UnlockOSThread()
		done <- onOwnThread(work)
	}()
	return <-done
}

// CanRead reports whether the program could open a file for reading.
func (j *Jail) CanRead(name string) (bool, error) {
	return j.allows(func() (int, error) { return unix.Open(name, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0) })
}

// Gaps tries what the jail is to prevent, and names what succeeded. scratch is an empty folder of the caller's.
func (j *Jail) Gaps(scratch string) (gaps []string, _ error) {
	private := filepath.Join(scratch, "private")
	if err := os.WriteFile(private, nil, 0o600); err != nil {
		return nil, err
	}
	canRead, readErr := j.CanRead(private)
	canWrite, writeErr := j.allows(func() (int, error) { return unix.Open(private, unix.O_WRONLY|unix.O_CLOEXEC, 0) })
	canConnect, connectErr := j.allows(func() (int, error) { return unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0) })
	if canRead {
		gaps = append(gaps, "read this user's files")
	}
	if canWrite {
		gaps = append(gaps, "write this user's files")
	}
	if canConnect {
		gaps = append(gaps, "open network connections")
	}
	return gaps, errors.Join(readErr, writeErr, connectErr)
}

// allows reports whether open returns a descriptor in the jail.
func (j *Jail) allows(open func() (int, error)) (allowed bool, _ error) {
	err := j.Run("", func() {
		fd, err := open()
		if err == nil {
			allowed = true
			unix.Close(fd)
		}
	})
	return allowed, err
}
