package render

import "syscall"

// processAttributes gives the browser a session of its own, which has no terminal and can be killed whole, and ends it with us.
func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}
