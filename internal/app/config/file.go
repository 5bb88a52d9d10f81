package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"ripple/internal/data/text"
)

const maxFileSize = 256 << 10

// entry is one value of a file, under its whole dotted key.
type entry struct {
	key   string
	value any
	line  int
	// place is FILE:LINE, or the name of a variable or flag.
	place string
}

// read returns a file's entries in the order of their lines, and none for a missing file.
func (c *Config) read(path string) ([]entry, error) {
	src, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	c.Files = append(c.Files, path)
	return parse(path, src)
}

func parse(path string, src []byte) ([]entry, error) {
	var tree map[string]any
	if err := toml.Unmarshal(src, &tree); err != nil {
		return nil, explain(path, src, err)
	}
	entries := flatten(nil, "", tree, keyLines(src), 1)
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(a.line-b.line, strings.Compare(a.key, b.key)) })
	for i := range entries {
		entries[i].place = fmt.Sprintf("%s:%d", path, entries[i].line)
	}
	return entries, nil
}

func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // only read
	return decodeText(path, file, maxFileSize)
}

// decodeText returns a file as UTF-8 with plain spaces and line feeds, however an editor saved it.
func decodeText(name string, file io.Reader, limit int) ([]byte, error) {
	src, err := io.ReadAll(io.LimitReader(file, 2*int64(limit+2))) // UTF-16 takes two bytes for one, and two for its mark
	if err != nil {
		return nil, err
	}
	if src = text.Decode(src); len(src) > limit {
		return nil, fmt.Errorf("%s is over %d KB, which is too large for this kind of file; shorten or remove it", name, limit>>10)
	}
	return []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\ufeff", "", "\x1a", "").Replace(strings.ToValidUTF8(string(src), "\ufffd"))), nil
}

// explain words a syntax error. It never quotes the line, which may hold a key.
func explain(path string, src []byte, err error) error {
	var syntax *toml.DecodeError
	if !errors.As(err, &syntax) {
		return fmt.Errorf("%s: %s", path, strings.TrimPrefix(err.Error(), "toml: "))
	}
	row, _ := syntax.Position()
	line := strings.Split(string(src), "\n")[row-1]
	cause, remedy := strings.TrimPrefix(syntax.Error(), "toml: "), `write each setting as name = "value"`
	switch {
	case strings.ContainsRune(line, 0):
		cause, remedy = "this is not UTF-8 text", "save the file as UTF-8"
	case strings.ContainsAny(line, "“”‘’"):
		cause, remedy = "these quotes are curly", `use straight ones: "`
	case strings.Contains(cause, "escape"):
		remedy = "put text that holds a backslash in 'single quotes'"
	case strings.Contains(cause, "already"):
		remedy = "keep only one"
	}
	return fmt.Errorf("%s:%d: %s; %s", path, row, cause, remedy)
}

// flatten appends the leaves of a table. A key that lines lacks, in an inline table, is on its parent's line.
func flatten(entries []entry, prefix string, table map[string]any, lines map[string]int, parent int) []entry {
	for name, value := range table {
		key := prefix + name
		line := cmp.Or(lines[key], parent)
		if inner, ok := value.(map[string]any); ok {
			entries = flatten(entries, key+".", inner, lines, line)
		} else {
			entries = append(entries, entry{key: key, value: value, line: line})
		}
	}
	return entries
}

// keyLines returns the line of each dotted key in a valid document.
func keyLines(src []byte) map[string]int {
	lines := map[string]int{}
	var parser unstable.Parser
	parser.Reset(src)
	var table []string
	for parser.NextExpression() {
		expression := parser.Expression()
		var path []string
		if expression.Kind == unstable.KeyValue {
			path = slices.Clone(table)
		}
		line := 0
		for parts := expression.Key(); parts.Next(); {
			path = append(path, string(parts.Node().Data))
			line = parser.Shape(parts.Node().Raw).Start.Line
		}
		if expression.Kind != unstable.KeyValue {
			table = path
		}
		lines[strings.Join(path, ".")] = line
	}
	return lines
}
