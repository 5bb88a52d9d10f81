package terminal

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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
		return programCommand(editor, editorArguments(editor, path, line)), nil
	}
	words := splitWords(editor)
	arguments := editorArguments(words[0], path, line)
	if runtime.GOOS == "windows" {
		return programCommand(words[0], append(words[1:], arguments...)), nil
	}
	// As in git, the variable is shell syntax. The path is an argument, so it is never read as such.
	return exec.Command("/bin/sh", append([]string{"-c", editor + ` "$@"`, editor}, arguments...)...), nil
}

var (
	commandWord = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\\ |\S)+`)
	quotedPart  = regexp.MustCompile(`"([^"]*)"|'([^']*)'|\\( )`)
)

// splitWords takes a command apart. A backslash escapes only a space, as in a Windows path it is no escape:
//
//	"C:\Program Files\Microsoft VS Code\bin\code.cmd" --wait
func splitWords(command string) []string {
	words := commandWord.FindAllString(command, -1)
	for i, word := range words {
		words[i] = quotedPart.ReplaceAllString(word, "$1$2$3")
	}
	return words
}

func editorArguments(program, path string, line int) []string {
	line = max(line, 1)
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	switch strings.TrimSuffix(name, filepath.Ext(name)) {
	case "code", "code-insiders", "codium", "cursor", "windsurf":
		return []string{"--goto", fmt.Sprintf("%s:%d", path, line)}
	case "hx", "helix", "subl", "sublime_text", "zed":
		return []string{fmt.Sprintf("%s:%d", path, line)}
	case "idea", "goland", "pycharm", "webstorm", "rider", "idea64", "goland64", "pycharm64", "webstorm64", "rider64", "kate", "mate":
		return []string{"--line", strconv.Itoa(line), path}
	case "notepad++":
		return []string{"-n" + strconv.Itoa(line), path}
	case "notepad", "open": // macOS has `open -W -t`
		return []string{path}
	}
	return []string{"+" + strconv.Itoa(line), path}
}
