//go:build !windows

package terminal

import "os/exec"

func programCommand(program string, args []string) *exec.Cmd { return exec.Command(program, args...) }
