package worktree

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"ripple/diff/internal/rules"
)

const (
	lfsVersion    = "version https://git-lfs.github.com/spec/v1\n"
	lfsPointerMax = 1024
)

var expandedIdent = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$Id:[^$\n]*\$`) })

// clean turns a working file's bytes into what `git add` would store, by the steps of gitattributes(5).
func (t *Tree) clean(path string, a rules.Values, data []byte) []byte {
	if t.usesLFS(a) {
		isPointer := len(data) < lfsPointerMax && bytes.HasPrefix(data, []byte(lfsVersion)) // as before `git lfs pull`
		if len(data) > 0 && !isPointer {
			data, _ = lfsPointer(bytes.NewReader(data))
		}
		return data
	}
	if t.hasFilter(a) {
		t.unfiltered.Store(a.Filter, true)
	}
	if rules.IsNamed(a.Encoding) {
		data = decode(a.Encoding, data)
	}
	if t.convertsEOL(a) && bytes.Contains(data, crlf) && t.normalises(path, a, censusOf(data)) {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	if a.Ident == rules.Set {
		data = expandedIdent().ReplaceAllLiteral(data, []byte("$Id$"))
	}
	return data
}

// rewrites reports whether clean may change more than the line endings of a file that has these attributes.
func rewrites(a rules.Values) bool { return rules.IsNamed(a.Encoding) || a.Ident == rules.Set }

func (t *Tree) convertsEOL(a rules.Values) bool {
	return a.Text != rules.Unset && (a.Text != "" || rules.IsNamed(a.EOL) || t.autoCRLF)
}

// mayHaveGainedCR reports whether data may stem from a checkout under other line-ending rules than today's.
func (t *Tree) mayHaveGainedCR(data []byte, a rules.Values) bool {
	line := data[:bytes.IndexByte(data, '\n')+1]
	return bytes.HasSuffix(line, []byte("\r\n")) || t.convertsEOL(a) && bytes.IndexByte(data, '\r') >= 0
}

// decode converts from a working-tree-encoding. What it cannot convert stays as it is.
func decode(name string, data []byte) []byte {
	var from encoding.Encoding
	switch upper := strings.ToUpper(name); {
	case upper == "UTF-16LE-BOM":
		from = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case upper == "UTF-32LE":
		from = utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case strings.HasPrefix(upper, "UTF-32"):
		from = utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	default:
		from, _ = ianaindex.IANA.Encoding(strings.NewReplacer("CP125", "windows-125", "SHIFT-JIS", "Shift_JIS").Replace(upper))
	}
	if from != nil {
		if decoded, err := from.NewDecoder().Bytes(data); err == nil {
			return decoded
		}
	}
	return data
}

func (t *Tree) hasFilter(a rules.Values) bool {
	config := t.objects.Layout.Config
	return rules.IsNamed(a.Filter) && config.Get("filter."+a.Filter+".clean")+config.Get("filter."+a.Filter+".process") != ""
}

func (t *Tree) usesLFS(a rules.Values) bool { return a.Filter == "lfs" && t.hasFilter(a) }

// lfsPointer returns the text that Git LFS stores in place of a file.
func lfsPointer(file io.Reader) ([]byte, error) {
	h := sha256.New()
	size, err := io.Copy(h, file)
	return fmt.Appendf(nil, "%soid sha256:%x\nsize %d\n", lfsVersion, h.Sum(nil), size), err
}

// SkippedFilters names, sorted, the filter programs that git would have run on the files read so far.
func (t *Tree) SkippedFilters() (names []string) {
	for name := range t.unfiltered.Range {
		names = append(names, name.(string))
	}
	slices.Sort(names)
	return names
}
