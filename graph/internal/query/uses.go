package query

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
	"ripple/graph/internal/source"
	"ripple/internal/data/symbol"
)

// Hit is a reference to a definition that was searched for.
type Hit struct {
	Site       eval.Site
	Role       facts.Role
	Confidence symbol.Confidence
	// Via is the interface, base method or link that the reference names, if it reaches the definition by dispatch.
	Via eval.Def
	// Link is set if a framework makes the use, and no reference in the language's own terms.
	Link *link.Use
}

// Pos returns the offset of the use.
func (h Hit) Pos() uint32 {
	if h.Link != nil {
		return h.Link.Pos
	}
	return h.Site.Expr().Pos
}

// IsInert reports whether the use runs nothing, so that its own callers do not reach what it names.
func (h Hit) IsInert() bool { return h.Link != nil && h.Link.IsInert() }

// target is a definition whose uses are sought.
type target struct {
	def eval.Def
	// order is its position among those of the search.
	order int
	hits  []Hit
	gaps  []Gap
	// aliases are the declarations whose names also lead to it: a constructor's class, and its subclasses.
	aliases map[eval.Key]bool
	planned map[lookupKey]bool
}

// lookup is one name to look for in some files.
type lookup struct {
	target *target
	name   string
	files  []*eval.File
	// mentions, if set, are the words that a file must hold in place of the name. An importer names a
	// default export as it likes, so only the module's name finds it: import anything from "./cart".
	mentions []string
}

type lookupKey struct {
	name, mentions string
	scope          scopeKey
}

// scopeKey identifies a list of files. Languages hand out the same slice for the same scope.
type scopeKey struct {
	first *eval.File
	count int
}

func keyOf(files []*eval.File) scopeKey {
	if len(files) == 0 {
		return scopeKey{}
	}
	return scopeKey{files[0], len(files)}
}

// search is one search for the uses of some definitions.
type search struct {
	*Query
	found func(d eval.Def, hits []Hit)

	mu   sync.Mutex
	next []*lookup
}

// references returns the references that name each definition, sorted by place.
func (q *Query) references(ctx context.Context, defs []eval.Def, found func(d eval.Def, hits []Hit)) ([][]Hit, error) {
	s := &search{Query: q, found: found}
	targets := map[eval.Key]*target{}
	e := q.NewEval()
	for _, d := range defs {
		if _, known := q.uses.Load(d.Key()); known || targets[d.Key()] != nil || d.ID == 0 || d.Kind() == facts.Test || d.Kind() == facts.Link {
			continue
		}
		t := &target{def: d, order: len(targets), aliases: map[eval.Key]bool{}, planned: map[lookupKey]bool{}}
		targets[d.Key()] = t
		s.follow(t, d)
		if owner := e.Owner(d); d.Is(facts.Constructor) && owner.Ok() { // Cart() calls __init__ without spelling it
			t.aliases[owner.Key()] = true
			s.follow(t, owner)
		}
	}
	for len(s.next) > 0 {
		if err := s.round(ctx); err != nil {
			return nil, err
		}
	}
	for key, target := range targets {
		slices.SortStableFunc(target.hits, func(a, b Hit) int { return cmp.Or(CompareSites(a.Site, b.Site), cmp.Compare(a.Role, b.Role)) })
		hits := slices.CompactFunc(target.hits, func(a, b Hit) bool { return CompareSites(a.Site, b.Site) == 0 && a.Role == b.Role })
		// They are kept to the end, so the room that they grew into is given back.
		q.gaps.Store(key, slices.Clone(target.gaps))
		q.uses.Store(key, slices.Clone(hits))
		target.hits, target.gaps = nil, nil
	}
	all := make([][]Hit, len(defs))
	for i, d := range defs {
		if hits, known := q.uses.Load(d.Key()); known {
			all[i] = hits.([]Hit)
		}
	}
	return all, nil
}

// CompareSites orders references by path and position.
func CompareSites(a, b eval.Site) int {
	if a.Unit.Source != b.Unit.Source {
		return strings.Compare(a.Unit.Source.Path, b.Unit.Source.Path)
	}
	return cmp.Compare(a.Expr().Pos, b.Expr().Pos)
}

// follow plans to look for the name of d, which is the target or leads to it. The caller holds the lock.
func (s *search) follow(t *target, d eval.Def) {
	p := &lookup{target: t, name: d.Name(), files: s.Visible(d)}
	if mentions := d.Language().Mentions; mentions != nil {
		var near []*eval.File
		if p.mentions, near = mentions(s.World, d); len(near) > 0 {
			s.plan(&lookup{target: t, name: p.name, files: near, mentions: []string{""}}) // every file holds ""
		}
	}
	s.plan(p)
	s.planTemplates(t, d)
	for _, language := range s.Spoken(d.Language()) {
		if language.Spellings != nil {
			for _, name := range language.Spellings(d) {
				s.plan(&lookup{target: t, name: name, files: p.files})
			}
		}
	}
}

func (s *search) plan(p *lookup) {
	if key := (lookupKey{p.name, strings.Join(p.mentions, " "), keyOf(p.files)}); !p.target.planned[key] {
		p.target.planned[key] = true
		s.next = append(s.next, p)
	}
}

// Visible lists the files that could use a declaration.
func (q *Query) Visible(d eval.Def) []*eval.File {
	if !IsMember(d) && d.Parent().Around(facts.Function).Ok() {
		return []*eval.File{d.Unit.Source}
	}
	if visible := d.Language().Visible; visible != nil {
		if files := visible(q.World, d); files != nil {
			return files
		}
	}
	return q.All(d.Language())
}

// candidate is a file that may hold what some lookups look for.
type candidate struct {
	file    *eval.File
	words   []source.Word
	lookups []*lookup
}

// round runs the planned lookups. The aliases that they turn up make the next round's.
func (s *search) round(ctx context.Context) error {
	lookups := s.next
	s.next = nil
	candidates, err := s.candidates(ctx, lookups)
	if err != nil {
		return err
	}
	for _, c := range candidates {
		c.file.Focus(c.words)
	}
	return s.Each(ctx, len(candidates), func(e *eval.Eval, i int) {
		c := candidates[i]
		u := c.file.Holding(c.words)
		if u != nil && !e.Contain(c.file.Path, func() { s.scan(e, u, c.lookups) }) {
			u = nil
		}
		s.noteTextGaps(c, u)
	})
}

// scope is the lookups that look in the same files, by the word that they look for.
type scope struct {
	files   []*eval.File
	words   []source.Word
	lookups map[string][]*lookup
}

func scopesOf(lookups []*lookup) (scopes []*scope) {
	byKey := map[scopeKey]*scope{}
	for _, p := range lookups {
		in := byKey[keyOf(p.files)]
		if in == nil {
			in = &scope{files: p.files, lookups: map[string][]*lookup{}}
			byKey[keyOf(p.files)], scopes = in, append(scopes, in)
		}
		words := p.mentions
		if len(words) == 0 {
			words = []string{p.name}
		}
		for _, word := range words {
			if in.lookups[word] == nil {
				in.words = append(in.words, source.NewWord(word))
			}
			in.lookups[word] = append(in.lookups[word], p)
		}
	}
	return scopes
}

// candidates scans for the lookups' words, without parsing.
func (q *Query) candidates(ctx context.Context, lookups []*lookup) (all []*candidate, err error) {
	byFile := map[*eval.File]*candidate{}
	for _, in := range scopesOf(lookups) {
		held, words := make([][]source.Word, len(in.files)), source.NewWordSet(in.words)
		if err := q.Each(ctx, len(in.files), func(_ *eval.Eval, i int) { held[i] = in.files[i].MayHoldOf(words) }); err != nil {
			return nil, err
		}
		for i, words := range held {
			for _, word := range words {
				c := byFile[in.files[i]]
				if c == nil {
					c = &candidate{file: in.files[i]}
					byFile[c.file], all = c, append(all, c)
				}
				if !slices.Contains(c.words, word) {
					c.words = append(c.words, word)
				}
				c.lookups = append(c.lookups, in.lookups[word.Name]...)
			}
		}
	}
	return all, nil
}

func wordsOf(name string) []source.Word { return []source.Word{source.NewWord(name)} }
