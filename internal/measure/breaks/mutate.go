package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/internal/testkit/testchange"
)

// mutator breaks functions one at a time.
type mutator struct {
	bench
	snapshot    change.Snapshot
	count       int
	seed        uint64
	truth, only string
	extensions  []string
}

// score counts the outcomes of one way to break functions.
type score struct{ tried, caught, sites, listed int }

func (s score) String() string {
	share := func(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }
	return fmt.Sprintf("caught %d/%d (%.1f%%), sites listed %d/%d (%.1f%%)",
		s.caught, s.tried, share(s.caught, s.tried), s.listed, s.sites, share(s.listed, s.sites))
}

func (m mutator) run(ctx context.Context) error {
	var sites callSites
	var err error
	if m.truth != "" {
		sites, err = compilersSites(m.truth)
	} else {
		sites, err = graphsSites(ctx, m.head.Head)
	}
	if err != nil {
		return err
	}
	defs := slices.SortedFunc(maps.Keys(sites), func(a, b place) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	rand.New(rand.NewPCG(m.seed, 0)).Shuffle(len(defs), func(i, j int) { defs[i], defs[j] = defs[j], defs[i] })
	scores, chosen := make([]score, len(edits)), 0
	for _, def := range defs {
		fn, src := m.candidate(ctx, def)
		calls := slices.DeleteFunc(slices.Compact(sites[def]), func(at place) bool { return at.File == fn.File && fn.Start <= at.Line && at.Line <= fn.End })
		if src == "" || len(calls) == 0 {
			continue
		}
		for i, e := range edits {
			if err := m.try(ctx, e, fn, src, calls, &scores[i]); err != nil {
				return err
			}
		}
		if chosen++; chosen == m.count {
			break
		}
	}
	var all score
	for i, s := range scores {
		fmt.Printf("%-10s %v\n", edits[i].name, s)
		all = score{all.tried + s.tried, all.caught + s.caught, all.sites + s.sites, all.listed + s.listed}
	}
	fmt.Printf("%-10s %v\n", "all", all)
	return nil
}

var (
	overrides = regexp.MustCompile(`@Override\b|\boverride `)
	// implicit matches the names that a language or its root type supplies when a class does not.
	implicit = regexp.MustCompile(`^(__\w+|constructor|initialize|toString|equals|hashCode|clone)$`)
)

// candidate returns the function at a place, with its file's text. It leaves out test code, and the functions
// whose calls might go to another without them: constructors, overloads and overrides, and where no compiler
// checks, the methods that subclasses supply.
func (m mutator) candidate(ctx context.Context, def place) (fn symbol.Symbol, src string) {
	if len(m.extensions) > 0 && !slices.Contains(m.extensions, path.Ext(def.File)) {
		return fn, ""
	}
	outline, _ := m.head.Head.Outline(def.File)
	at := slices.IndexFunc(outline, func(s symbol.Symbol) bool {
		return s.Line == def.Line && (s.Kind == symbol.Function || s.Kind == symbol.Method)
	})
	if at < 0 {
		return fn, ""
	}
	fn = outline[at]
	name := bareName(fn)
	if fn.Test || m.only != "" && m.only != name || fn.Name == name+"."+name || implicit.MatchString(name) ||
		slices.ContainsFunc(outline, func(s symbol.Symbol) bool { return s != fn && s.Name == fn.Name }) {
		return fn, ""
	}
	content, err := change.ReadFile(m.snapshot, fn.File)
	if err != nil || !strings.HasPrefix(string(content[min(fn.Offset, len(content)):]), name) ||
		overrides.MatchString(strings.Join(strings.Split(string(content), "\n")[fn.Start-1:fn.Line], "\n")) {
		return fn, ""
	}
	relatives, err := m.head.Head.Hierarchy(ctx, fn)
	if err != nil || slices.ContainsFunc(relatives.Supers, func(k symbol.Relative) bool { return k.Relation == symbol.Inherits }) {
		return fn, ""
	}
	if len(relatives.Subs) > 0 && slices.Contains([]string{".py", ".js", ".rb", ".php"}, path.Ext(fn.File)) {
		return fn, ""
	}
	return fn, string(content)
}

// try breaks a function in one way, and prints what the checks miss.
func (m mutator) try(ctx context.Context, e edit, fn symbol.Symbol, src string, calls []place, s *score) error {
	edited := e.apply(src, fn)
	if clean, _ := graph.Parses(fn.File, []byte(edited)); edited == "" || !clean {
		return nil
	}
	before, after := change.Memory{fn.File: src}, change.Memory{fn.File: edited}
	c := testchange.New(before, after)
	c.Base, c.Head = m.snapshot, change.Overlay{Snapshot: m.snapshot, Files: after}
	breaks, err := m.head.Another(c).Breaks(ctx)
	if err != nil {
		return fmt.Errorf("%s %s: %w", e.name, fn.Name, err)
	}
	missed := slices.DeleteFunc(slices.Clone(calls), func(at place) bool {
		return slices.ContainsFunc(breaks, func(c impact.Check) bool { return c.File == at.File && c.Line == at.Line })
	})
	s.tried, s.sites, s.listed = s.tried+1, s.sites+len(calls), s.listed+len(calls)-len(missed)
	outcome := "MISSED"
	if len(breaks) > 0 {
		s.caught, outcome = s.caught+1, "partly"
	}
	if len(missed) > 0 {
		fmt.Printf("%s %s %s (%s:%d): %d of %d sites unlisted, such as %s:%d\n",
			outcome, e.name, fn.Name, fn.File, fn.Line, len(missed), len(calls), missed[0].File, missed[0].Line)
	}
	return nil
}
