package graph

import (
	"bytes"
	"regexp"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// Each file in an archive of testdata/syntax shows syntax from a language's last releases, most of it newer than the grammar.
// It must parse cleanly, each "hit" in it must be a reference, and an edit to any word outside a comment must change a hash.
func TestRecentSyntax(t *testing.T) {
	word, comment := regexp.MustCompile(`[A-Za-z]\w*`), regexp.MustCompile(`(//|# |#!).*`)
	eachArchive(t, "testdata/syntax", func(t *testing.T, archive *txtar.Archive) {
		for _, file := range archive.Files {
			_, dialect := eval.Recognise(languages(), file.Name)
			f := dialect.Read(file.Data)
			if f.Errors > 0 {
				t.Errorf("%s has %d syntax errors", file.Name, f.Errors)
			}
			code := comment.ReplaceAllFunc(file.Data, func(text []byte) []byte { return bytes.Repeat([]byte(" "), len(text)) })
			for _, at := range word.FindAllIndex(code, -1) {
				line, column := f.Position(uint32(at[0]))
				isReference := func(x facts.Expr) bool { return x.Role != 0 && int(x.Pos) == at[0] }
				if string(code[at[0]:at[1]]) == "hit" && !slices.ContainsFunc(f.Exprs, isReference) {
					t.Errorf("%s:%d:%d: the call is lost", file.Name, line, column)
				}
				edited := slices.Concat(file.Data[:at[1]], []byte("x"), file.Data[at[1]:])
				if slices.Equal(fingerprint(f), fingerprint(dialect.Read(edited))) {
					t.Errorf("%s:%d:%d: an edit to %s changes nothing", file.Name, line, column, code[at[0]:at[1]])
				}
			}
		}
	})
}

func fingerprint(f *facts.File) (parts []any) {
	for _, d := range f.Decls {
		parts = append(parts, f.String(d.Name), d.SigHash, d.BodyHash)
	}
	return parts
}
