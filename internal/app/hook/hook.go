// Package hook installs and removes the git hook that checks a push.
//
// Invariant: a file that ripple did not write, or that was edited since, is never changed or removed.
package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	opening = "#!/bin/sh\n# Written by `ripple hook install`; `ripple hook uninstall` removes it.\nexec "
	// arguments follow the program's name. Git passes the remote as $1, and the commits on standard input.
	arguments = ` impact --pre-push "$1" --fail-on break`
	// keepInput gives ripple a copy of standard input, since the rest of a hook may need it too, as Git LFS does.
	keepInput = `refs=$(mktemp); cat >"$refs"; exec <"$refs" 3<"$refs"; rm "$refs"`
	mode      = 0o755
)

// Path returns the place of the hook in a folder of hooks.
func Path(dir string) string { return filepath.Join(dir, "pre-push") }

// Install writes the hook into dir. program is the path of ripple.
func Install(dir, program string) error {
	switch script, exists := read(dir); {
	case isOurs(script):
		if err := os.Remove(Path(dir)); err != nil { // ripple may have moved since
			return unwritable(err)
		}
	case runsRipple(script):
		return nil
	case exists:
		return fmt.Errorf("%s exists, and is left as it is; add this line at its top: %s; ripple%s <&3 || exit", Path(dir), keepInput, arguments)
	}
	if err := os.MkdirAll(dir, mode); err != nil {
		return unwritable(err)
	}
	file, err := os.OpenFile(Path(dir), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return unwritable(err)
	}
	_, err = file.WriteString(opening + locate(program) + arguments + "\n")
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(Path(dir)) // half a script would fail every push
		return unwritable(err)
	}
	return nil
}

// Uninstall removes the hook from dir, and reports whether it was there.
func Uninstall(dir string) (removed bool, err error) {
	switch script, _ := read(dir); {
	case isOurs(script):
		if err := os.Remove(Path(dir)); err != nil {
			return false, unwritable(err)
		}
		return true, nil
	case strings.Contains(script, "ripple"):
		return false, fmt.Errorf("%s is not as ripple wrote it, and is left as it is; take ripple's line out by hand", Path(dir))
	}
	return false, nil
}

func read(dir string) (script string, exists bool) {
	_, err := os.Lstat(Path(dir))
	data, _ := os.ReadFile(Path(dir)) // what cannot be read is not ours
	return string(data), err == nil
}

func isOurs(script string) bool {
	rest, opens := strings.CutPrefix(script, opening)
	program, closes := strings.CutSuffix(rest, arguments+"\n")
	return opens && closes && !strings.Contains(program, "\n")
}

// runsRipple reports whether the user's own hook has the line, and not only in a comment.
func runsRipple(script string) bool {
	for line := range strings.Lines(script) {
		if code, _, _ := strings.Cut(line, "#"); strings.Contains(code, " impact --pre-push ") {
			return true
		}
	}
	return false
}

// locate returns the shell's word for ripple. The PATH comes first, since it outlasts an upgrade. But a git client
// that is started from the Dock or the Start menu often has a shorter PATH than the user's shell.
func locate(program string) string {
	quoted := "'" + strings.ReplaceAll(filepath.ToSlash(program), "'", `'\''`) + "'"
	return `"$(command -v ripple || printf %s ` + quoted + `)"`
}

func unwritable(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("%s: %w", failed.Path, failed.Err)
	}
	return fmt.Errorf("cannot change the hook: %w; check core.hooksPath, and that the folder is writable", err)
}
