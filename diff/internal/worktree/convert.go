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
	if t.normalises(path, a, data) {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	if a.Ident == rules.Set {
		data = expandedIdent().ReplaceAllLiteral(data, []byte("$Id$"))
	}
	return data
}

// converts reports whether clean may change a file that has these attributes.
func (t *Tree) converts(a rules.Values) bool {
	return t.convertsEOL(a) || rules.IsNamed(a.Encoding) || a.Ident == rules.Set
}

func (t *Tree) convertsEOL(a rules.Values) bool {
	return a.Text != rules.Unset && (a.Text != "" || rules.IsNamed(a.EOL) || t.autoCRLF)
}

// mayHaveGainedCR reports whether data may stem from a checkout under other line-ending rules than today's.
func (t *Tree) mayHaveGainedCR(data []byte, a rules.Values) bool {
	line := data[:bytes.IndexByte(data, '\n')+1]
	return bytes.HasSuffix(line, []byte("\r\n")) || t.convertsEOL(a) && bytes.IndexByte(data, '\r') >= 0
}

func (t *Tree) normalises(path string, a rules.Values, data []byte) bool {
	if !t.convertsEOL(a) || !bytes.Contains(data, []byte("\r\n")) {
		return false
	}
	if guess := a.Text == "auto" || a.Text == "" && !rules.IsNamed(a.EOL); !guess {
		return true
	}
	if !looksLikeText(data) {
		return false
	}
	if i, ok := t.Index.Find(path); ok { // a guess leaves alone a file that was committed with CRLF
		staged, _ := t.objects.Blob(t.Index.Entries[i].ID, nil)
		return !bytes.Contains(staged, []byte("\r\n")) || !looksLikeText(staged)
	}
	return true
}

// looksLikeText is git's guess for line endings: no NUL, no lone CR and few other control characters.
func looksLikeText(data []byte) bool {
	data = bytes.TrimSuffix(data, []byte{0x1a}) // DOS's end-of-file mark
	printable, odd := 0, 0
	for i, b := range data {
		switch {
		case b == 0, b == '\r' && (i+1 == len(data) || data[i+1] != '\n'):
			return false
		case b == '\r', b == '\n':
		case b == 0x7f, b < ' ' && !strings.ContainsRune("\b\t\f\x1b", rune(b)):
			odd++
		default:
			printable++
		}
	}
	return printable/128 >= odd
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
