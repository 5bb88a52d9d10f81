package rules

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ripple/diff/internal/gitdir"
)

// The values of an attribute that is named bare, and with a minus. An unspecified one is "".
const (
	Set   = "\x00set"
	Unset = "\x00unset"
)

// IsNamed reports whether an attribute has a value of its own, as in filter=lfs.
func IsNamed(value string) bool { return value != "" && value != Set && value != Unset }

// Values holds the attributes of one path that ripple heeds.
type Values struct {
	Text, EOL, Filter, Ident, Encoding string
	Diff, Merge, Generated, Vendored   string
}

func (v *Values) set(name, value string) {
	switch name {
	case "text", "crlf":
		v.Text = value
	case "eol":
		v.EOL = value
	case "filter":
		v.Filter = value
	case "ident":
		v.Ident = value
	case "working-tree-encoding":
		v.Encoding = value
	case "diff":
		v.Diff = value
	case "merge":
		v.Merge = value
	case "linguist-generated", "gitlab-generated":
		v.Generated = value
	case "linguist-vendored":
		v.Vendored = value
	}
}

type assignment struct{ name, value string }

type attributeRule struct {
	pattern
	folder      string
	assignments []assignment
}

// Attributes answers for the paths of one tree. It is safe for concurrent use.
type Attributes struct {
	read    func(path string) []byte
	fold    bool
	macros  map[string][]assignment
	local   []attributeRule // of info/attributes, which overrides all others
	folders sync.Map        // a folder's rules and those above it, the weakest first
}

// NewAttributes returns the attributes of a tree whose files read returns, or nil where there is none.
func NewAttributes(l *gitdir.Layout, read func(path string) []byte) *Attributes {
	a := &Attributes{read: read, fold: l.Config.Bool("core.ignorecase", false),
		macros: map[string][]assignment{"binary": {{"diff", Unset}, {"merge", Unset}, {"text", Unset}}}}
	user, _ := os.ReadFile(l.UserFile("core.attributesfile", "attributes"))
	local, _ := os.ReadFile(filepath.Join(l.CommonDir, "info", "attributes"))
	a.folders.Store("", slices.Concat(a.parse("", user), a.parse("", read(".gitattributes"))))
	a.local = a.parse("", local)
	return a
}

func (a *Attributes) parse(folder string, data []byte) (rules []attributeRule) {
	for line := range lines(data) {
		text, rest := splitPattern(strings.TrimLeft(line, " \t"))
		var assignments []assignment
		for word := range strings.FieldsSeq(rest) {
			assignments = append(assignments, parseAssignment(word))
		}
		switch macro, isMacro := strings.CutPrefix(text, "[attr]"); {
		case isMacro && folder == "":
			a.macros[macro] = assignments
		case !isMacro && text != "" && text[0] != '!' && text[0] != '#':
			rules = append(rules, attributeRule{parsePattern(text, a.fold), folder, assignments})
		}
	}
	return rules
}

func splitPattern(line string) (text, rest string) {
	if quoted, err := strconv.QuotedPrefix(line); err == nil && line[0] == '"' {
		text, _ = strconv.Unquote(quoted)
		return text, line[len(quoted):]
	}
	if i := strings.IndexAny(line, " \t"); i >= 0 {
		return line[:i], line[i:]
	}
	return line, ""
}

func parseAssignment(word string) assignment {
	switch name, value, valued := strings.Cut(word, "="); {
	case word[0] == '-':
		return assignment{name[1:], Unset}
	case word[0] == '!':
		return assignment{name[1:], ""}
	case valued:
		return assignment{name, value}
	}
	return assignment{word, Set}
}

func (a *Attributes) rulesIn(folder string) []attributeRule {
	if rules, ok := a.folders.Load(folder); ok {
		return rules.([]attributeRule)
	}
	above := a.rulesIn(folderOf(folder[:len(folder)-1]))
	rules := append(slices.Clip(above), a.parse(folder, a.read(folder+".gitattributes"))...)
	a.folders.Store(folder, rules)
	return rules
}

func folderOf(path string) string { return path[:strings.LastIndexByte(path, '/')+1] }

// Of returns the attributes of a file.
func (a *Attributes) Of(path string) (v Values) {
	for _, rules := range [][]attributeRule{a.rulesIn(folderOf(path)), a.local} {
		for i := range rules {
			if rule := &rules[i]; rule.matches(path[len(rule.folder):], false) {
				budget := maxExpansions
				a.assign(&v, rule.assignments, &budget)
			}
		}
	}
	return v
}

// maxExpansions stops macros that name each other.
const maxExpansions = 32

func (a *Attributes) assign(v *Values, assignments []assignment, budget *int) {
	for _, as := range assignments {
		v.set(as.name, as.value)
		if macro := a.macros[as.name]; macro != nil && as.value == Set && *budget > 0 {
			*budget--
			a.assign(v, macro, budget)
		}
	}
}
