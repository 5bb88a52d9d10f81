// Package keys reads the keys of files that hold settings or translations: YAML, JSON, properties, .env and gettext.
//
// Invariant: it knows formats, and no framework.
package keys

import (
	"bytes"
	"errors"
	"io"
	"path"
	"regexp"
	"strings"

	"github.com/tailscale/hujson"
	"gopkg.in/yaml.v3"
)

// Key is one key, be it of a value or of a group of keys.
type Key struct {
	// Path joins the keys above it and its own with dots. An item of a list has the path of the list.
	Path string
	// Name is its own key, or "" for an item of a list.
	Name string
	// Value is its text, if it is no group.
	Value string
	Pos   uint32
}

const (
	// maxSize is the size above which a file is data.
	maxSize = 2 << 20
	// maxDepth bounds the nesting that is read, and with it the length of a path.
	maxDepth = 32
)

// Read returns the keys of a file, in order. It reports false if the file is malformed or too large.
func Read(file string, content []byte) ([]Key, bool) {
	if len(content) > maxSize {
		return nil, false
	}
	switch path.Ext(file) {
	case ".yml", ".yaml":
		return readYAML(content)
	case ".json", ".jsonc", ".arb":
		return readJSON(content)
	case ".po", ".pot":
		return readLines(content, message), true
	}
	return readLines(content, assignment), true
}

func below(parent, name string) string { return strings.TrimPrefix(parent+"."+name, ".") }

var (
	assignment = regexp.MustCompile(`^\s*(?:export\s+)?([\pL\w][\pL\w.\[\]-]*)\s*[=:]\s*(.*)`)
	message    = regexp.MustCompile(`^msgid\s+"(.+)"()`)
)

// readLines reads a format with one key to a line. The libraries for these formats give no positions.
func readLines(content []byte, pattern *regexp.Regexp) (all []Key) {
	pos, continues := 0, false
	for line := range strings.Lines(string(content)) {
		text := strings.TrimRight(line, "\r\n")
		if at := pattern.FindStringSubmatchIndex(text); at != nil && !continues {
			name := text[at[2]:at[3]]
			all = append(all, Key{Path: name, Name: name, Value: text[at[4]:at[5]], Pos: uint32(pos + at[2])})
		}
		pos, continues = pos+len(line), strings.HasSuffix(text, `\`)
	}
	return all
}

func readJSON(content []byte) (all []Key, ok bool) {
	const maxBrackets = 100_000 // the parser recurses
	if bytes.Count(content, []byte("["))+bytes.Count(content, []byte("{")) > maxBrackets {
		return nil, false
	}
	root, err := hujson.Parse(content)
	var walk func(v hujson.Value, parent string, depth int)
	walk = func(v hujson.Value, parent string, depth int) {
		object, isObject := v.Value.(*hujson.Object)
		if !isObject || depth > maxDepth {
			return
		}
		for _, member := range object.Members {
			name := jsonText(member.Name)
			all = append(all, Key{Path: below(parent, name), Name: name, Value: jsonText(member.Value), Pos: uint32(member.Name.StartOffset)})
			walk(member.Value, below(parent, name), depth+1)
		}
	}
	walk(root, "", 0)
	return all, err == nil
}

func jsonText(v hujson.Value) string {
	if literal, ok := v.Value.(hujson.Literal); ok {
		return literal.String()
	}
	return ""
}

func readYAML(content []byte) (all []Key, ok bool) {
	starts := []int{0, 0} // by line, from 1
	for i, c := range content {
		if c == '\n' {
			starts = append(starts, i+1)
		}
	}
	posOf := func(n *yaml.Node) uint32 { return uint32(starts[min(n.Line, len(starts)-1)] + max(n.Column-1, 0)) }
	var walk func(n *yaml.Node, parent string, depth int)
	walk = func(n *yaml.Node, parent string, depth int) {
		for i := 0; i < len(n.Content) && depth <= maxDepth; i++ {
			switch child := n.Content[i]; {
			case n.Kind == yaml.MappingNode:
				i++
				all = append(all, Key{Path: below(parent, child.Value), Name: child.Value, Value: n.Content[i].Value, Pos: posOf(child)})
				walk(n.Content[i], below(parent, child.Value), depth+1)
			case child.Kind == yaml.ScalarNode:
				all = append(all, Key{Path: parent, Value: child.Value, Pos: posOf(child)})
			default:
				walk(child, parent, depth+1)
			}
		}
	}
	// Maven fills in "version: @project.version@", which is no YAML until then.
	decoder := yaml.NewDecoder(bytes.NewReader(bytes.ReplaceAll(content, []byte(": @"), []byte(": _"))))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); err != nil {
			return all, errors.Is(err, io.EOF)
		}
		walk(&document, "", 0)
	}
}
