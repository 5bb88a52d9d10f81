package secret

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// A place is looked for only this many bytes around a name, which keeps the cost linear.
const reachBack, reachOn = 200, 400

// syntax is a set of kinds of file.
type syntax int

const (
	// In code, a word without quotes is a variable.
	code syntax = 1 << iota
	// In settings and shell scripts, a word without quotes is a value.
	settings
	prose
	// translations give the word for "password" in each language: "password": "Kennwort".
	translations
)

var (
	codeExtensions = strings.Fields(".go .py .pyi .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro .java .kt .kts .scala .groovy .gradle .cs .fs .vb " +
		".c .h .cc .cpp .cxx .hpp .hh .ino .m .mm .swift .rs .rb .rake .php .pl .pm .lua .dart .ex .exs .erl .hs .ml .clj .r .jl .zig .nim .sql .proto .graphql " +
		".prisma .tf .hcl .bicep .nix .ps1 .html .htm .erb .cshtml .razor .jsp .css .scss .less .ipynb")
	proseExtensions = strings.Fields(".md .mdx .rst .adoc")
	translationPath = regexp.MustCompile(`(?:^|/)(?:i18n|l10n|locales?|langs?|languages|translations?)/|(?:^|/)(?:messages\w*\.properties|strings\.xml)$|\.(?:po|arb|xlf|strings)$`)
)

// syntaxOf takes any file that it does not know for settings, where the most is redacted.
func syntaxOf(file string) syntax {
	file = strings.ToLower(file)
	kind := settings
	switch extension := path.Ext(file); {
	case file == "" || slices.Contains(proseExtensions, extension):
		kind = prose
	case slices.Contains(codeExtensions, extension):
		kind = code
	}
	if translationPath.MatchString(file) {
		kind |= translations
	}
	return kind
}

// document is a text in which passwords are found by their places.
type document struct {
	text, lower string
	syntax      syntax
}

func (d document) passwords() []span {
	found := append(d.blocks(), d.inserts()...)
	for _, name := range names(d.lower) {
		if last := len(found) - 1; last < 0 || name.start < found[last].start || name.end+reachOn > found[last].end { // else it is deep in a long secret
			found = d.besideName(found, name)
		}
	}
	for i, p := range unnamedPlaces {
		for _, window := range linesWith(d.lower, p.keywords) {
			for _, match := range unnamedMatchers()[i].pattern.FindAllStringSubmatchIndex(d.text[window.start:window.end], -1) {
				found = d.keep(found, groups(match, window.start), "", p.limit(sure))
			}
		}
	}
	return found
}

// shellDefault matches ${DB_PASSWORD-…}, whose dash would pass for a part of the name.
var shellDefault = regexp.MustCompile(`\A\$\{(\w+)-([^}\n]+)\}`)

// choice matches the start of `hidden ? "password" : "text"`, which would pass for a key and its value.
var choice = regexp.MustCompile(`(?:\s\?|\bcase)\s+["']\z`)

func (d document) besideName(found []span, at span) []span {
	name, start, end := d.text[at.start:at.end], max(at.start-reachBack, 0), min(at.end+reachOn, len(d.text))
	before, after := d.text[start:at.start], d.text[at.end:end]
	if strings.HasSuffix(before, "${") {
		if m := shellDefault.FindStringSubmatch(d.text[at.start-2 : end]); m != nil {
			value := at.start + len(m[1]) + 1
			found = d.keep(found, []span{{value, value + len(m[2])}}, m[1], nameCertainty(m[1]))
		}
	}
	level := nameCertainty(name)
	if level == none {
		return found
	}
	if choice.MatchString(before[max(len(before)-10, 0):]) {
		level = maybe
	}
	for _, m := range namedMatchers() {
		if m.in != 0 && m.in&d.syntax == 0 || m.flag && name[0] != '-' {
			continue
		}
		right := m.after.FindStringSubmatchIndex(after)
		if right == nil {
			continue
		}
		values := d.keep(nil, groups(right, at.end), name, m.limit(level))
		if len(values) == 0 && m.before.NumSubexp() == 0 { // the search backwards costs the most
			continue
		}
		left := m.before.FindStringSubmatchIndex(before)
		if left == nil {
			continue
		}
		if last := len(values) - 1; last >= 0 && values[last].end == end {
			values[last].end = d.endOfLongValue(values[last])
		}
		found = append(d.keep(found, groups(left, start), name, m.limit(level)), values...)
	}
	return found
}

// endOfLongValue follows a value that runs on past [reachOn].
func (d document) endOfLongValue(value span) int {
	const stops = "\"'`\r\n"
	if n := strings.IndexAny(d.text[value.end:], stops); n >= 0 {
		return value.end + n
	}
	return len(d.text)
}

// limit lowers a name's certainty in a doubtful place. With both in doubt nothing is left: ("auth", "0012_alter_user").
func (p place) limit(level certainty) certainty {
	if p.doubtful {
		return level - 1
	}
	return level
}

// groups returns what a match captured, in a text that starts at offset.
func groups(match []int, offset int) (values []span) {
	for i := 2; i < len(match); i += 2 {
		if match[i+1] > match[i] {
			values = append(values, span{offset + match[i], offset + match[i+1]})
		}
	}
	return values
}

// keep appends those of the values that are secrets.
func (d document) keep(found, values []span, name string, level certainty) []span {
	if d.syntax&translations != 0 {
		level = min(level, maybe)
	}
	for _, s := range values {
		if !d.betweenStrings(s) && isSecret(name, d.text[s.start:min(s.end, s.start+reachOn)], level) {
			found = append(found, s)
		}
	}
	return found
}

// betweenStrings reports whether what seems quoted is the code between two strings: "password: " + p + "\n".
func (d document) betweenStrings(value span) bool {
	afterQuote := value.start > 0 && strings.ContainsAny(d.text[value.start-1:value.start], "\"'`")
	if startsLikeCode := strings.ContainsAny(d.text[value.start:value.start+1], " ,.+);]}%&<>"); !afterQuote || !startsLikeCode {
		return false
	}
	line := d.text[max(value.start-reachBack, 0):value.start]
	line = line[strings.LastIndexByte(line, '\n')+1:]
	return strings.Count(line, line[len(line)-1:])%2 == 0
}
