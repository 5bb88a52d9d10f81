package provider

import (
	"context"
	"os/exec"
	"syscall"
)

// shell hands line to cmd.exe untouched, since it does not read arguments as other programs do.
func shell(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	return cmd
}

func quote(word string) string { return `"` + word + `"` }
