package render

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/chromedp/chromedp"
)

// A LaunchError means that the browser could not be started.
type LaunchError struct{ message string }

func (e *LaunchError) Error() string { return e.message }

// A process is a Chromium with all that it has started.
type process struct {
	// root ends with the process.
	root context.Context
	// session is nil until the first command has been sent.
	session *chromedp.Browser
	pages   int
	// bloated reports that it was sent a very large body. The connection keeps buffers of that size for as long as it lasts.
	bloated atomic.Bool
	// output is whole once stop has returned.
	output startOfOutput
	// kill returns at once. stop also waits, and removes the process's files.
	kill, stop func()
}

func (p *Pool) startProcess(pace pace) (*process, error) {
	dir, err := privateDir()
	if err != nil {
		return nil, &LaunchError{fmt.Sprintf("Chromium needs a temporary folder (%v); set TMPDIR to a writable one", err)}
	}
	started := &process{}
	cmd := p.command(pace, dir)
	cmd.Stdout, cmd.Stderr = &started.output, &started.output
	connection, err := connectTo(cmd)
	if err != nil {
		removeAll(dir)
		return nil, p.launchError(err.Error())
	}
	exited, err := p.start(cmd)
	for _, childsEnd := range cmd.ExtraFiles {
		childsEnd.Close()
	}
	if err != nil {
		connection.Close()
		removeAll(dir)
		return nil, err
	}

	ctx, disconnect := chromedp.NewAllocatorContext(context.Background(), pipeAllocator{connection})
	quiet := func(string, ...any) {}
	// The context's own cancel would wait for ever on a browser that was sent no command.
	started.root, _ = chromedp.NewContext(ctx, chromedp.WithLogf(quiet), chromedp.WithErrorf(quiet))
	started.kill = sync.OnceFunc(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		disconnect()
	})
	started.stop = sync.OnceFunc(func() {
		started.kill()
		<-exited
		reapGroup(cmd.Process.Pid)
		connection.Close()
		removeAll(dir)
	})
	return started, nil
}

func (p *Pool) command(pace pace, dir string) *exec.Cmd {
	flags := append(slices.Clone(commonFlags), "--user-data-dir="+filepath.Join(dir, "profile"))
	if pace == driven {
		flags = append(flags, drivenFlags...)
	}
	if !p.sandbox {
		flags = append(flags, "--no-sandbox")
	}
	cmd := exec.Command(p.chromium, flags...)
	// Our own environment may hold the signing key.
	// TMPDIR is relative to the working directory, because the path of Chromium's socket may be 107 bytes at most.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "TMPDIR=.", "TZ=UTC", "LANG=en_US.UTF-8"}
	cmd.Dir = dir
	cmd.SysProcAttr = processAttributes()
	cmd.WaitDelay = time.Second // for a child that has left the group, and holds the output open
	return cmd
}

// start starts the browser, in the jail if there is one. The channel is closed when the browser has exited.
func (p *Pool) start(cmd *exec.Cmd) (<-chan struct{}, error) {
	started, exited := make(chan error), make(chan struct{})
	// The thread must outlast the browser, which Linux kills when the thread that started it ends.
	run := func() {
		if err := cmd.Start(); err != nil {
			started <- p.launchError(err.Error())
			return
		}
		started <- nil
		_ = cmd.Wait()
	}
	go func() {
		defer close(exited)
		if p.jail == nil {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			run()
		} else if err := p.jail.Run(cmd.Dir, run); err != nil {
			started <- cannotConfine(err)
		}
	}()
	return exited, <-started
}

// reapGroup collects the browser's orphans. They are ours when we are the first process of a container.
func reapGroup(group int) {
	for {
		_, err := syscall.Wait4(-group, nil, 0, nil)
		if err != nil && !errors.Is(err, syscall.EINTR) {
			return
		}
	}
}

// privateDir falls back on /dev/shm, the one writable place in a read-only container.
func privateDir() (string, error) {
	dir, err := os.MkdirTemp("", "unscripted-")
	if err == nil {
		return filepath.Abs(dir)
	}
	if dir, shmErr := os.MkdirTemp("/dev/shm", "unscripted-"); shmErr == nil {
		return dir, nil
	}
	return "", err
}

// removeAll tries for a second, because a killed process can still finish creating a file.
func removeAll(dir string) {
	for try := 0; os.RemoveAll(dir) != nil && try < 100; try++ {
		time.Sleep(10 * time.Millisecond)
	}
}

func (p *Pool) launchError(cause string) *LaunchError {
	if p.sandbox && strings.Contains(strings.ToLower(cause), "sandbox") {
		return &LaunchError{"Chromium's sandbox cannot start here, as is usual in a container and on Ubuntu 24.04. " +
			"With --no-sandbox the browser is confined by other means (docs/reference/deployment.md)"}
	}
	message := fmt.Sprintf("%s did not start as a browser: %s", p.chromium, strings.TrimSpace(cause))
	if p.jail != nil && strings.Contains(strings.ToLower(cause), "permission denied") {
		message += "\nIt is confined to its own folder and the system's. If it is a script, give --chromium the browser that it starts"
	}
	return &LaunchError{message}
}

// startOfOutput keeps what a browser prints first, which says why it did not start.
type startOfOutput struct{ text []byte }

func (o *startOfOutput) Write(p []byte) (int, error) {
	const most = 4096
	o.text = append(o.text, p[:min(len(p), most-len(o.text))]...)
	return len(p), nil
}
