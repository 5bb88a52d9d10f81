package link

import (
	"bytes"
	"path"
	"strings"
	"unicode"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/keys"
	"ripple/graph/internal/source"
)

// This file serves the rows whose names lie inside a text: a file of keys, or a long string.

// Path returns the path of the file.
func (m Match) Path() string { return m.Def.Unit.Source.Path }

// PosOf returns where an expression of the place is. The facts give a named argument no position, so that is searched for.
func (m Match) PosOf(at eval.Site) uint32 {
	call := m.Site.Expr()
	if at.Expr().Op != facts.OpNamed || at.Expr().Pos != 0 || call.End <= call.Pos {
		return at.Expr().Pos
	}
	content := m.Content()
	args := content[min(int(call.Pos), len(content)):min(int(call.End), len(content))]
	for offset := range source.NewWord(at.Name()).Offsets(args) {
		if rest := bytes.TrimLeft(args[min(offset+len(at.Name()), len(args)):], ` '"`); len(rest) > 0 && (rest[0] == '=' || rest[0] == ':') {
			return call.Pos + uint32(offset)
		}
	}
	return call.Pos
}

// Locate returns where a word is next spelled, from an offset on. A string's text starts some way after its opening quote.
func (m Match) Locate(from uint32, word string) uint32 {
	const maxLead = 200
	content := m.Content()
	rest := content[min(int(from), len(content)):]
	return from + uint32(max(bytes.Index(rest[:min(len(rest), maxLead+len(word))], []byte(word)), 0))
}

// Keys finds the keys of a file, each under the name that rename gives it. The name "" leaves a key out.
func Keys(rename func(Match, keys.Key) string) func(Match) []Found {
	return func(m Match) (found []Found) {
		all, ok := keys.Read(m.Path(), m.Content())
		if !ok {
			return []Found{{Text: Unreadable}}
		}
		for _, key := range all {
			found = append(found, Found{Text: rename(m, key), Pos: key.Pos})
		}
		return found
	}
}

// Loosely returns a name in lower case and without separators, which is the same for max-size, max_size and maxSize.
func Loosely(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// Snake returns order_line for OrderLine.
func Snake(name string) string {
	var out strings.Builder
	last := '_'
	for _, r := range name {
		if unicode.IsUpper(r) && (unicode.IsLower(last) || unicode.IsDigit(last)) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.ReplaceAll(out.String(), "-", "_")
}

// Pascal returns OrderLine for order_line.
func Pascal(name string) string {
	words := strings.Split(Snake(name), "_")
	for i, word := range words {
		words[i] = Capitalise(word)
	}
	return strings.Join(words, "")
}

// Uncapitalise puts a word's first letter in lower case.
func Uncapitalise(word string) string {
	first := min(len(word), 1)
	return strings.ToLower(word[:first]) + word[first:]
}

// LastPart returns the total of orders.total.
func LastPart(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// AnyCase is [Namespace.Spellings] for a name whose last part code may write in any style.
func AnyCase(name string) []string {
	last := LastPart(name)
	snake, pascal := Snake(last), Pascal(last)
	return []string{last, snake, strings.ToUpper(snake), strings.ReplaceAll(snake, "_", "-"), pascal, Uncapitalise(pascal)}
}

// IsAsNear is [Namespace.Replaces] for a repository of several projects, where a file uses the nearest declaration.
func IsAsNear(gone, other, user string) bool {
	return sharedFolders(other, user) >= sharedFolders(gone, user)
}

func sharedFolders(a, b string) (n int) {
	as, bs := strings.Split(path.Dir(a), "/"), strings.Split(path.Dir(b), "/")
	for n < len(as) && n < len(bs) && as[n] == bs[n] {
		n++
	}
	return n
}

// ReturnedKeys finds the keys of the map that a file returns, as Laravel's settings and translations do.
// Each is named by its path, after a prefix.
func ReturnedKeys(prefix Reader) func(Match) []Found {
	return func(m Match) (found []Found) {
		var walk func(items eval.Site, path string)
		walk = func(items eval.Site, path string) {
			for _, pair := range items.List() {
				if pair.Expr().Op != facts.OpPair {
					continue
				}
				found = append(found, Found{Text: path + "." + pair.Name(), Site: pair})
				if value := m.Def.Site(pair.Unit.Written(pair.Expr().X)); value.Expr().Op == facts.OpItems {
					walk(value, path+"."+pair.Name())
				}
			}
		}
		// An outer literal comes after all that it holds.
		for id := facts.ExprID(len(m.Def.Unit.Exprs) - 1); id > 0; id-- {
			if at := m.Def.Site(id); at.Expr().Op == facts.OpItems {
				walk(at, prefix(m))
				break
			}
		}
		return found
	}
}

// Always is a condition that holds.
func Always(Match) bool { return true }
