package confine

import (
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

var architectures = map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}

var deniedCalls = []uint32{
	// Chromium's processes talk over pairs of sockets. A Unix socket with a name may be Docker's or a database's.
	unix.SYS_CONNECT,
	// A ring can open a socket without the call that is filtered.
	unix.SYS_IO_URING_SETUP,
	// These reach into another process.
	unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PIDFD_GETFD,
	// Landlock did not cover this before its third version.
	unix.SYS_TRUNCATE,
}

// filter returns a seccomp program that allows no socket but a Unix one, and none of deniedCalls.
func filter(architecture uint32) []bpf.Instruction {
	// The offsets are those of the kernel's struct seccomp_data.
	loadCall := bpf.LoadAbsolute{Off: 0, Size: 4}
	loadArchitecture := bpf.LoadAbsolute{Off: 4, Size: 4}
	loadFirstArgument := bpf.LoadAbsolute{Off: 16, Size: 4}
	allow := bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}
	deny := bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)}

	var program []bpf.Instruction
	denyIf := func(test bpf.JumpTest, value uint32) {
		program = append(program, bpf.JumpIf{Cond: test, Val: value, SkipFalse: 1}, deny)
	}
	// The 32-bit interfaces of a 64-bit kernel number their calls differently, and so are closed whole.
	const firstX32Call = 0x40000000
	program = append(program, loadArchitecture)
	denyIf(bpf.JumpNotEqual, architecture)
	program = append(program, loadCall)
	denyIf(bpf.JumpGreaterOrEqual, firstX32Call)
	for _, call := range deniedCalls {
		denyIf(bpf.JumpEqual, call)
	}
	program = append(program,
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: unix.SYS_SOCKET, SkipTrue: 2},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: unix.SYS_SOCKETPAIR, SkipTrue: 1},
		allow,
		loadFirstArgument)
	denyIf(bpf.JumpNotEqual, unix.AF_UNIX)
	return append(program, allow)
}

// limitCalls puts the filter on this thread.
func limitCalls() error {
	architecture, known := architectures[runtime.GOARCH]
	if !known {
		return fmt.Errorf("there is no filter for %s", runtime.GOARCH)
	}
	assembled, err := bpf.Assemble(filter(architecture))
	if err != nil {
		return err
	}
	instructions := make([]unix.SockFilter, len(assembled))
	for i, raw := range assembled {
		instructions[i] = unix.SockFilter{Code: raw.Op, Jt: raw.Jt, Jf: raw.Jf, K: raw.K}
	}
	program := unix.SockFprog{Len: uint16(len(instructions)), Filter: &instructions[0]}
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return errno
	}
	return nil
}
