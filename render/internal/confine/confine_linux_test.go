package confine

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// tries run as a program in the jail would. Each succeeds only if the jail has a gap.
var tries = map[string]string{
	"read a file":           `cat "$PRIVATE"`,
	"write a file":          `echo > "$PRIVATE"`,
	"read our variables":    `cat /proc/$PPID/environ`,
	"connect to a server":   `exec 9<>/dev/tcp/127.0.0.1/$PORT`,
	"send a datagram":       `echo > /dev/udp/127.0.0.1/$PORT`,
	"give a file to others": `touch own && chown 1 own`,
}

func TestAProgramInTheJailIsRefused(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	private := filepath.Join(t.TempDir(), "key")
	if err := os.WriteFile(private, []byte("secret"), 0o600); err != nil {
		t.Fatal(err)
	}
	variables := []string{"PRIVATE=" + private, fmt.Sprint("PORT=", listener.Addr().(*net.TCPAddr).Port), "PATH=/usr/bin:/bin"}

	for name, jail := range map[string]*Jail{"on this kernel": New(bash), "without Landlock": newJail(bash, 0)} {
		t.Run(name, func(t *testing.T) {
			temp := sharedTempDir(t)
			succeeds := func(script string) (ok bool) {
				cmd := exec.Command(bash, "-c", script)
				cmd.Env, cmd.Dir = variables, temp
				if err := jail.Run(temp, func() { ok = cmd.Run() == nil }); err != nil {
					t.Fatal(err)
				}
				return ok
			}
			if !succeeds(`echo > own && cat own`) {
				t.Error("it cannot use its own folder")
			}
			guardsFiles := jail.HasLandlock() || jail.asNobody
			for try, script := range tries {
				isAdmittedGap := strings.Contains(script, "PRIVATE") && !guardsFiles
				if got := succeeds(script); got != isAdmittedGap {
					t.Errorf("%s: succeeded is %v", try, got)
				}
			}
			if gaps, err := jail.Gaps(t.TempDir()); err != nil || guardsFiles != (gaps == nil) {
				t.Errorf("the gaps are %q, %v", gaps, err)
			}
		})
	}
	if _, err := os.ReadFile(private); err != nil {
		t.Errorf("this process was confined too: %v", err)
	}
}

// sharedTempDir can be reached by another user, as the browser's own folder can.
func sharedTempDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "confine") //nolint:usetesting // the parent of a test's folder is private
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
