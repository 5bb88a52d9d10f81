//go:build !unix

package forgetest

import "syscall"

func unprivileged(program, _ string) (string, *syscall.SysProcAttr, error) { return program, nil, nil }
