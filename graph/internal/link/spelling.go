package link

import (
	"bytes"
	"regexp"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/source"
)

// maxLine is the length above which a script's line is minified. A built bundle holds every name, takes seconds to parse,
// and is no place to mend.
const maxLine = 2000

// assignsText matches a line that gives a name a string, or goes on with one:
//
//	export const CARTS: string = BASE + "/carts"
var assignsText = regexp.MustCompile(`^(?:[\w\s.:<>$*&'\[\],?]*?[:=]\s*)?(?:[\w.$:]*\s*[+.]\s*)*\s*[a-zA-Z$@]?["'\x60]`)

// spells reports, without parsing a file, whether it holds a name's words. The first must come after one of some
// characters, unless that is "", and on a line that fits a pattern, unless that is nil.
func spells(f *eval.File, words []source.Word, after string, pattern *regexp.Regexp) bool {
	if len(f.MayHold(words)) != len(words) {
		return false
	}
	isScript := strings.HasSuffix(f.Path, "js")
	if len(words) == 0 || after == "" && pattern == nil && !isScript {
		return true
	}
	src := f.Text()
	for at := range words[0].Offsets(src) {
		line := lineAround(src, at)
		switch {
		case isScript && len(line) >= maxLine:
		case after != "" && (at == 0 || strings.IndexByte(after, src[at-1]) < 0):
		case pattern == nil || pattern.Match(line):
			return true
		}
	}
	return false
}

// lineAround returns the line that holds an offset, or at least maxLine bytes of it.
func lineAround(src []byte, at int) []byte {
	from, to := max(at-maxLine, 0), min(at+maxLine, len(src))
	from += bytes.LastIndexByte(src[from:at], '\n') + 1
	if end := bytes.IndexByte(src[at:to], '\n'); end >= 0 {
		to = at + end
	}
	return src[from:to]
}

// endsString reports whether a quote follows a name anywhere in src.
func endsString(src []byte, name string) bool {
	for {
		_, rest, found := bytes.Cut(src, []byte(name))
		if !found || len(rest) == 0 {
			return false
		}
		if src = rest[1:]; strings.IndexByte("\"'`", rest[0]) >= 0 {
			return true
		}
	}
}
