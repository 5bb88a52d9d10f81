package secret

import (
	"regexp"
	"strings"
)

var (
	secretKind = regexp.MustCompile(`(?m)(?:^[ \t-]*|[{,] *)"?kind"?: *["']?Secret\b`)
	// keyLine splits a line of YAML or of indented JSON into its indent, its key and its value.
	keyLine = regexp.MustCompile(`^([ \t]*(?:- +)?)(?:["']?([\w./-]+)["']?:(?:[ \t]+|$))?(.*?)[ \t]*$`)
	// blockStart matches the | or > after which a value fills the next lines.
	blockStart = regexp.MustCompile(`^[|>][+\d-]*(?: +#.*)?$`)
	// inlineData matches a Secret's data that is written on one line.
	inlineData = regexp.MustCompile(`\b(?:data|stringData)"?: *\{([^{}\n]+)\}`)
)

// blocks finds the secrets that YAML marks by indent: all the data of a Kubernetes Secret, whatever its keys,
// and a value on the lines below `password: |`.
func (d document) blocks() (found []span) {
	for start := 0; start < len(d.text); {
		end := len(d.text)
		if n := strings.Index(d.text[start:], "\n---"); n >= 0 {
			end = start + n + 1
		}
		part := d.text[start:end]
		isKubernetesSecret := strings.Contains(part, "Secret") && secretKind.MatchString(part)
		if isKubernetesSecret {
			for _, match := range inlineData.FindAllStringSubmatchIndex(part, -1) {
				found = d.keep(found, groups(match, start), "", sure)
			}
		}
		if isKubernetesSecret || d.syntax == settings {
			found = d.indented(found, span{start, end}, isKubernetesSecret)
		}
		start = end
	}
	return found
}

func (d document) indented(found []span, part span, isKubernetesSecret bool) []span {
	const outside = -1
	// The indents of the keys whose blocks are open: a Secret's data, a value of several lines, and a key with no value yet.
	data, text, empty := outside, outside, outside
	var previous string // the value on the line before
	var next int
	for at := part.start; at < part.end; at = next {
		next = lineEnd(d.text, at)
		line := strings.TrimRight(d.text[at:next], " \t\r\n")
		if trimmed := strings.TrimSpace(line); trimmed == "" || trimmed[0] == '#' && text == outside {
			continue
		}
		m := keyLine.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		indent, key, value, end := len(m[1]), m[2], m[3], at+len(line)
		if text != outside && indent > text {
			found = d.keepLine(found, span{at + indent, end})
			continue
		}
		if indent <= data {
			data = outside
		}
		startsBlock := blockStart.MatchString(value)
		isBelowName := empty != outside && indent > empty && key == "" && !strings.Contains(m[1], "-")
		if !startsBlock && (data != outside || isBelowName) {
			found = d.keepLine(found, span{end - len(value), end})
		}
		text, empty = outside, outside
		switch {
		case startsBlock && (data != outside || nameCertainty(key) == sure || key == "value" && nameCertainty(previous) == sure):
			text = indent
		case isKubernetesSecret && (key == "data" || key == "stringData") && (value == "" || value == "{"):
			data = indent
		case value == "" && nameCertainty(key) == sure:
			empty = indent
		}
		previous = value
	}
	return found
}

// keepLine appends a value that is a secret whatever it says, unless a template fills it in.
func (d document) keepLine(found []span, s span) []span {
	whole := d.text[s.start:s.end]
	s.start += len(whole) - len(strings.TrimLeft(whole, `"'`))
	s.end -= len(whole) - len(strings.TrimRight(whole, `"',`))
	if s.start >= s.end || !hasLetterOrDigit.MatchString(whole) || reference.MatchString(d.text[s.start:s.end]) {
		return found
	}
	return append(found, s)
}
