package ui

import (
	"path"
	"strconv"
	"strings"
	"unicode/utf8"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/internal/data/impact"
)

// NotRun marks an added line that no test ran.
const NotRun = "░"

// Place returns "path:line", or the path alone for line 0.
func Place(file string, line int) string {
	if line == 0 {
		return file
	}
	return file + ":" + strconv.Itoa(line)
}

// Path shows a file's name in front of its dimmer folder.
func Path(file string) Line {
	dir, name := path.Split(file)
	return Line{Muted.Text(dir), Strong.Text(name)}
}

// Stat shows the numbers of added and deleted lines, leaving out a zero.
func Stat(added, deleted int) Line {
	var line Line
	if added > 0 {
		line = append(line, Good.Textf(" +%d", added))
	}
	if deleted > 0 {
		line = append(line, Bad.Textf(" −%d", deleted))
	}
	return line
}

// Status is git's letter for what happened to a file.
func Status(status change.Status) Span {
	switch status {
	case change.Added:
		return Good.Text("A")
	case change.Deleted:
		return Bad.Text("D")
	case change.Renamed:
		return Moved.Text("R")
	}
	return Warning.Text("M")
}

// Tracking is the mark and the word for a file that is not committed as it stands. Both are empty for one that is.
func Tracking(tracking change.Tracking) (mark, word Span) {
	switch tracking {
	case change.Edited:
		return Warning.Text("*"), Warning.Text("uncommitted")
	case change.Untracked:
		return Warning.Text("?"), Warning.Text("untracked")
	}
	return Span{}, Span{}
}

// Risk is the style of a risk from 0 to 10.
func Risk(score int) Style {
	switch {
	case score >= 7:
		return Bad
	case score >= 4:
		return Warning
	}
	return Muted
}

// Severity is the style of a finding's severity.
func Severity(severity finding.Severity) Style {
	switch severity {
	case finding.Critical:
		return Bad
	case finding.Major:
		return Warning
	case finding.Minor:
		return Accent
	}
	return Muted
}

// State is a finding's state as a mark and a word.
func State(state finding.State) Span {
	switch state {
	case finding.Open:
		return Warning.Text("● open")
	case finding.Accepted:
		return Good.Text("✓ accepted")
	case finding.Rejected:
		return Muted.Text("✗ rejected")
	}
	return Muted.Text("○ " + string(state))
}

// Level is a check's level as a mark and a word.
func Level(level impact.Level) Span {
	if level == impact.Break {
		return Bad.Bolder().Text("✗ break")
	}
	return Warning.Text("! warning")
}

// LastName returns "Method" for "Type.Method": the word that stands in the code.
func LastName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// NameIndex returns where a name first stands in text as a whole word, or -1.
func NameIndex(text, name string) int {
	for at := 0; ; at++ {
		i := strings.Index(text[at:], name)
		if i < 0 || name == "" {
			return -1
		}
		at += i
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		if after, _ := utf8.DecodeRuneInString(text[at+len(name):]); !InName(before) && !InName(after) {
			return at
		}
	}
}
