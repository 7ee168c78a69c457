package confine

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// systemPaths hold programs, libraries, fonts and their settings. The rest of /usr, /etc and /proc is left
// out, since people keep keys in /usr/src/app and /etc, and /proc shows every process's arguments.
var systemPaths = []string{
	"/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store",
	"/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec", "/usr/share",
	"/usr/local/bin", "/usr/local/lib", "/usr/local/share/fonts", "/var/cache/fontconfig",
	"/etc/fonts", "/etc/ld.so.cache", "/etc/localtime", "/etc/chromium", "/etc/chromium.d", "/etc/opt/chrome",
	"/proc/cpuinfo", "/proc/meminfo", "/proc/sys/fs/inotify", "/sys/devices/system/cpu", "/dev/urandom",
}

const (
	readAndRun = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR | unix.LANDLOCK_ACCESS_FS_EXECUTE
	// fileRights are those that a rule for one file can grant.
	fileRights = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_WRITE_FILE |
		unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
)

func landlockVersion() int {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return int(version)
}

// restrictions returns all that a version of Landlock can deny, of what matters here.
func restrictions(version int) unix.LandlockRulesetAttr {
	all := unix.LandlockRulesetAttr{Handled_access_fs: unix.LANDLOCK_ACCESS_FS_REFER - 1}
	if version >= 2 {
		all.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_REFER
	}
	if version >= 3 {
		all.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	if version >= 6 {
		all.Scoped = unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET | unix.LANDLOCK_SCOPE_SIGNAL
	}
	return all
}

// limitFiles lets this thread read the system's paths and the given folders, and write in temp.
func limitFiles(version int, folders []string, temp string) error {
	denied := restrictions(version)
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&denied)), unsafe.Sizeof(denied), 0)
	if errno != 0 {
		return errno
	}
	defer unix.Close(int(ruleset))

	granted := map[string]uint64{
		"/dev/null": fileRights,
		"/proc":     unix.LANDLOCK_ACCESS_FS_READ_DIR, // Chromium counts its own threads
		temp:        denied.Handled_access_fs &^ unix.LANDLOCK_ACCESS_FS_EXECUTE,
	}
	for _, path := range slices.Concat(systemPaths, folders) {
		granted[path] |= readAndRun
	}
	for path, rights := range granted {
		if err := grant(ruleset, path, rights&denied.Handled_access_fs); err != nil {
			return err
		}
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// grant passes over a path that this system lacks.
func grant(ruleset uintptr, path string, rights uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil // what we cannot reach, the program cannot either
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return err
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		rights &= fileRights
	}
	rule := unix.LandlockPathBeneathAttr{Allowed_access: rights, Parent_fd: int32(fd)}
	_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}
