// Package search ranks a snapshot's symbols against plain words or a name that may be misspelt.
//
// Invariant: the order depends on the snapshot and the query alone.
package search

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/kljensen/snowball/english"

	"ripple/graph/internal/comment"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/internal/data/symbol"
)

// field is a part of a symbol in which a word can lie.
type field uint8

const (
	inName field = iota
	inOwner
	inSummary // the first words of its doc comment
	inSignature
	inPath
	inDoc
	fields
)

// A doc comment's first summaryWords words are its summary, and no more than docWords count at all.
const summaryWords, docWords = 20, 120

// term numbers a stem.
type term int32

// document is one symbol, ready to be ranked.
type document struct {
	def eval.Def
	// bare and whole are its squashed name, without and with that of its type.
	bare, whole string
	terms       [fields][]term
	prior       float64
}

// Index holds all symbols of a snapshot. It is safe for concurrent use once it is built.
type Index struct {
	documents []document
	// holders counts, for each term, the documents that have it.
	holders []int32

	mu     sync.Mutex
	stems  map[string]term
	spelt  map[string]term // each word as it is written
	inName map[string]term // those of them that some name holds
}

type indexKey struct{}

// Of returns the index of a snapshot. The first call that is not cancelled builds it from the outline of every file.
func Of(ctx context.Context, q *query.Query) (*Index, error) {
	kept := eval.Memo(q.World, indexKey{}, func() *atomic.Pointer[Index] { return new(atomic.Pointer[Index]) })
	if kept.Load() == nil {
		x, err := build(ctx, q)
		if err != nil {
			return nil, err
		}
		kept.Store(x)
	}
	return kept.Load(), nil
}

func build(ctx context.Context, q *query.Query) (*Index, error) {
	x := &Index{stems: map[string]term{}, spelt: map[string]term{}, inName: map[string]term{}}
	files := q.Files()
	found := make([][]document, len(files))
	err := q.Each(ctx, len(files), func(_ *eval.Eval, i int) { found[i] = x.read(files[i]) })
	x.documents, x.holders = slices.Concat(found...), make([]int32, len(x.stems))
	last := make([]int, len(x.stems))
	for i, d := range x.documents {
		for _, terms := range d.terms {
			for _, t := range terms {
				if last[t] != i+1 {
					last[t] = i + 1
					x.holders[t]++
				}
			}
		}
	}
	return x, err
}

func (x *Index) read(f *eval.File) (documents []document) {
	u := f.Outline()
	if u == nil {
		return nil
	}
	content, _ := f.Read(nil)
	lines := strings.Split(string(content), "\n")
	home := x.termsOf(strings.TrimSuffix(f.Path, path.Ext(f.Path)), false)
	for _, d := range query.Listed(u) {
		// Which bodies an outline holds depends on what was asked before, so nothing that is local to one counts.
		if d.Kind() == facts.Test || query.Principal(d) != d || d.Parent().Around(facts.Function).Ok() && !f.Language.Rules.Dynamic {
			continue
		}
		s := query.Symbol(d)
		doc := document{def: d, bare: squash(d.Name()), whole: squash(s.Name), prior: prior(d, s)}
		doc.terms[inName], doc.terms[inOwner] = x.termsOf(d.Name(), true), x.termsOf(strings.TrimSuffix(s.Name, d.Name()), false)
		doc.terms[inSignature], doc.terms[inPath] = x.termsOf(s.Signature, false), home
		words := x.termsOf(docOf(d, lines), false)
		doc.terms[inSummary], doc.terms[inDoc] = words[:min(len(words), summaryWords)], words[min(len(words), summaryWords):]
		documents = append(documents, doc)
	}
	return documents
}

func (x *Index) termsOf(text string, isName bool) (terms []term) {
	words := slices.Collect(parts(text))
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, word := range words[:min(len(words), docWords)] {
		t, known := x.spelt[word]
		if !known {
			root := stem(word)
			if t, known = x.stems[root]; !known {
				t = term(len(x.stems))
				x.stems[root] = t
			}
			x.spelt[word] = t
		}
		if terms = append(terms, t); isName {
			x.inName[word] = t
		}
	}
	return terms
}

// stem takes the ending off a word, and spells -ise as -ize.
func stem(word string) string {
	for _, ending := range []string{"ise", "ised", "iser", "ises", "ising", "isation"} {
		if root, ok := strings.CutSuffix(word, ending); ok && len(root) > 4 {
			word = root + "iz" + ending[2:]
		}
	}
	return english.Stem(word, true)
}

// docOf returns the comment above a definition, or else the string that its body starts with.
func docOf(d eval.Def, lines []string) string {
	first, body := min(d.Unit.Line(d.Decl().Start), len(lines)), min(d.Unit.Line(d.Decl().Body), len(lines))
	for d.Decl().Decorators != 0 && first > 1 && strings.HasPrefix(strings.TrimSpace(lines[first-2]), "@") {
		first--
	}
	for i := body - 1; i < min(body+1, d.Unit.Line(max(d.Decl().End, 1)-1), len(lines)); i++ {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(lines[i], " \tr"), `"""`); ok {
			doc, _, _ := strings.Cut(rest+" "+strings.Join(lines[i+1:min(i+docWords/4, len(lines))], " "), `"""`)
			return doc
		}
	}
	return strings.Join(lines[comment.Start(lines, first)-1:first-1], " ")
}

// prior says how likely a symbol is to be what anyone looks for.
func prior(d eval.Def, s symbol.Symbol) float64 {
	p := 1.0
	for _, rule := range []struct {
		holds  bool
		factor float64
	}{
		{s.Test, 0.5},
		{isAside(s.File), 0.7},
		{!s.Public, 0.92},
		{s.Kind == symbol.Field, 0.75},
		{s.Kind == symbol.Variable || s.Kind == symbol.Constant, 0.88},
		{d.Is(facts.Constructor) || d.Parent().Around(facts.Function).Ok(), 0.8},
		{d.Is(facts.Synonym | facts.Override), 0.92},
	} {
		if rule.holds {
			p *= rule.factor
		}
	}
	return p
}

func isAside(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool {
		return slices.Contains([]string{"vendor", "third_party", "example", "examples", "benchmarks", "docs", "www", "dist"}, dir)
	})
}
