package confine

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// nobody is the user and the group that own no file.
const nobody = 65534

// dropCapabilities empties this thread's sets. With no_new_privs set, not even root gets them back by running a program.
func dropCapabilities() error {
	var none [2]unix.CapUserData
	return unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0])
}

// becomeNobody makes the bare system calls, since Go's own functions change every thread.
func becomeNobody() error {
	if _, _, errno := unix.RawSyscall(unix.SYS_SETGROUPS, 0, 0, 0); errno != 0 {
		return errno
	}
	for _, call := range []uintptr{unix.SYS_SETRESGID, unix.SYS_SETRESUID} {
		if _, _, errno := unix.RawSyscall(call, nobody, nobody, nobody); errno != 0 {
			return errno
		}
	}
	return nil
}

// nobodyCanRun reports whether we may become that user, and it may run the program and reach a temporary folder.
func nobodyCanRun(program string) bool {
	return onOwnThread(func() error {
		if err := becomeNobody(); err != nil {
			return err
		}
		return errors.Join(unix.Access(program, unix.X_OK), unix.Access(os.TempDir(), unix.X_OK))
	}) == nil
}
