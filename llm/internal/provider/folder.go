package provider

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	// shellWord matches an operator, or a word with its quotes.
	shellWord = regexp.MustCompile(`[|&;(\n]|(?:"[^"]*"|'[^']*'|\\.|[^\s|&;<>()"'])+`)
	// optionName matches what stands before the path in --config=./m.toml and CONFIG=./m.toml.
	optionName  = regexp.MustCompile(`^[\w-]+=`)
	interpreter = regexp.MustCompile(`(?:^|[/\\])(?:(?:ba|da|z)?sh|python[\d.]*|node|ruby|perl|php)(?:\.exe)?$`)
	unquote     = strings.NewReplacer(`"`, "", `'`, "", `\ `, " ")
)

// withAbsolutePaths rewrites a command line so that the files which it names from dir are found from any folder.
func withAbsolutePaths(line, dir string) string {
	var out strings.Builder
	done, previous := 0, "" // previous is "" where a program's name is due
	for _, at := range shellWord.FindAllStringIndex(line, -1) {
		word := line[at[0]:at[1]]
		if strings.Trim(word, "|&;(\n") == "" {
			previous = ""
			continue
		}
		option := optionName.FindString(word)
		path := unquote.Replace(word[len(option):])
		if isPathFrom(dir, path, previous) {
			start := at[0] + len(option)
			out.WriteString(line[done:start] + quote(dir+string(filepath.Separator)+filepath.FromSlash(path)))
			done = at[1]
		}
		if previous == "cd" { // later paths count from there
			break
		}
		if option == "" || previous != "" {
			previous = path
		}
	}
	return out.String() + line[done:]
}

// isPathFrom reports whether a word means a file below dir. A bare word does not, since the change under review
// could add a file named "claude" or "exec" to take the place of a word in `claude -p` or `codex exec`.
func isPathFrom(dir, word, previous string) bool {
	info, err := os.Stat(filepath.Join(dir, word))
	slashed := filepath.ToSlash(word)
	switch {
	case err != nil || word == "" || filepath.IsAbs(word) || word[0] == '-':
		return false
	case previous == "cd" || strings.HasPrefix(slashed, "./") || strings.HasPrefix(slashed, "../"):
		return true
	case info.IsDir():
		return false
	case previous == "":
		return strings.Contains(slashed, "/")
	}
	return strings.ContainsAny(slashed, "./") || interpreter.MatchString(previous)
}
