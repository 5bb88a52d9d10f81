package provider

import (
	"context"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

// shell hands line to cmd.exe untouched, since it does not read arguments as other programs do.
func shell(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	cmd.Cancel = func() error { // ending cmd.exe alone would leave the model's program running
		if exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(cmd.Process.Pid)).Run() == nil {
			return nil
		}
		return cmd.Process.Kill()
	}
	return cmd
}

// quote drops a folder's last backslash, with which a program would read the closing quote as escaped.
func quote(path string) string { return `"` + filepath.Clean(path) + `"` }
