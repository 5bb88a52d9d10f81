package terminal

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// programCommand starts a program with arguments that stay text. A batch file, as VS Code's code.cmd is, has its
// command line read by cmd.exe, where a file named "a&calc&.go" would start calc. So each argument goes in a
// variable, which cmd.exe expands once, inside quotes. No file's name can hold a quote.
func programCommand(program string, args []string) *exec.Cmd {
	path, _ := exec.LookPath(program) // starting it gives the error again
	if extension := strings.ToLower(filepath.Ext(path)); extension != ".cmd" && extension != ".bat" {
		return exec.Command(program, args...)
	}
	var words []string
	batch := exec.Command("cmd.exe")
	batch.Env = os.Environ()
	for i, word := range append([]string{path}, args...) {
		name := fmt.Sprint("RIPPLE_ARGUMENT_", i)
		batch.Env, words = append(batch.Env, name+"="+word), append(words, `"%`+name+`%"`)
	}
	batch.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /v:off /s /c "` + strings.Join(words, " ") + `"`}
	return batch
}
