package terminal

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

// Editor returns the command that opens a file at a line in the user's editor. Path is absolute.
func Editor(path string, line int) (*exec.Cmd, error) {
	command, err := editorCommand(path, line)
	if err == nil {
		command.Stdout = os.Stdout // Bubble Tea would hand it our [Output], which reaches a child as a pipe
	}
	return command, err
}

func editorCommand(path string, line int) (*exec.Cmd, error) {
	editor := strings.TrimSpace(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")))
	for _, usual := range []string{"editor", "vim", "vi", "nano", "notepad"} {
		if editor != "" {
			break
		}
		if _, err := exec.LookPath(usual); err == nil {
			editor = usual
		}
	}
	if editor == "" {
		return nil, errors.New("no editor was found; set EDITOR to one")
	}
	if _, err := exec.LookPath(editor); err == nil { // a bare program, though its path may hold spaces
		return exec.Command(editor, editorArguments(editor, path, line)...), nil
	}
	words := strings.Fields(editor)
	arguments := editorArguments(strings.Trim(words[0], `"'`), path, line)
	if runtime.GOOS == "windows" {
		return exec.Command(words[0], append(words[1:], arguments...)...), nil
	}
	// As in git, the variable is shell syntax. The path is an argument, so it is never read as such.
	return exec.Command("/bin/sh", append([]string{"-c", editor + ` "$@"`, editor}, arguments...)...), nil
}

func editorArguments(program, path string, line int) []string {
	line = max(line, 1)
	switch strings.TrimSuffix(filepath.Base(program), filepath.Ext(program)) {
	case "code", "code-insiders", "codium", "cursor", "windsurf":
		return []string{"--goto", fmt.Sprintf("%s:%d", path, line)}
	case "hx", "helix", "subl", "zed":
		return []string{fmt.Sprintf("%s:%d", path, line)}
	case "idea", "goland", "pycharm", "webstorm", "kate", "mate":
		return []string{"--line", strconv.Itoa(line), path}
	case "notepad":
		return []string{path}
	}
	return []string{"+" + strconv.Itoa(line), path}
}
