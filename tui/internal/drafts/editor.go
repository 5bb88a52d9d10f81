package drafts

import (
	"errors"
	"fmt"
	"os"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/internal/data/text"
	"ripple/tui/internal/terminal"
)

// Composed is the message that the user's editor has ended.
type Composed struct {
	text string
	// read is false if the file could not be read back.
	read bool
	err  error
}

// Compose opens the text of the open box in the user's editor.
func (m *Model) Compose() tea.Cmd {
	path, err := writeScratch(m.last.text)
	if err != nil {
		m.openBox(m.last).Problem = fmt.Sprintf("The editor needs a temporary file: %v. Check TMPDIR.", err)
		return nil
	}
	line := strings.Count(strings.TrimSuffix(m.last.text, "\n```"), "\n") + 1
	command, err := terminal.Editor(path, line)
	if err != nil {
		_ = os.Remove(path)
		m.openBox(m.last).Problem = err.Error()
		return nil
	}
	return tea.ExecProcess(command, func(err error) tea.Msg { return ReadBack(path, err) })
}

func writeScratch(content string) (path string, err error) {
	file, err := os.CreateTemp("", "ripple-comment-*.md")
	if err != nil {
		return "", err
	}
	if content != "" {
		_, err = file.WriteString(content + "\n")
	}
	return file.Name(), errors.Join(err, file.Close())
}

// ReadBack takes what an editor saved, even one that then failed, and removes the file.
func ReadBack(path string, failure error) Composed {
	data, err := os.ReadFile(path)
	if err != nil {
		return Composed{err: err}
	}
	_ = os.Remove(path)
	typed := strings.ReplaceAll(string(text.Decode(data)), "\r\n", "\n")
	return Composed{text: strings.TrimSuffix(typed, "\n"), read: true, err: failure}
}

// TakeComposed puts the editor's text in the box, for the user to confirm.
func (m *Model) TakeComposed(c Composed) {
	problem := ""
	if c.err != nil {
		problem = fmt.Sprintf("The editor failed: %v. Check VISUAL and EDITOR.", c.err)
	} else if c.text == m.last.text {
		problem = "The editor changed nothing. A graphical editor must be told to wait, as in EDITOR='code --wait'."
	}
	if c.read {
		m.last.text = c.text
	}
	m.openBox(m.last).Problem = problem
}
