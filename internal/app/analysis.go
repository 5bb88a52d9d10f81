package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ripple/graph"
	"ripple/internal/app/config"
	"ripple/internal/data/symbol"
)

// maxCandidates is how many meanings of an ambiguous name an error lists.
const maxCandidates = 40

// Analysis returns the graph of both sides of the change. It reads nothing until it is asked something.
func (s *Session) Analysis() *graph.Analysis {
	return part(s, func() *graph.Analysis {
		a := graph.Analyse(s.Change, graph.Cache{Dir: config.CacheDir(), Repository: s.Repo.CommonDir()})
		a.History, a.Muting = s.Repo, mutingOf(s.Change)
		return a
	})
}

// Lookup returns what a user means by "Name", "Type.Name" or "FILE:LINE" in the head: one symbol, or the
// overloads of one. A name with several meanings is an error that lists them.
func (s *Session) Lookup(ctx context.Context, text string) ([]symbol.Symbol, error) {
	head := s.Analysis().Head
	found, err := head.Find(ctx, text)
	file, line, isPlace := strings.Cut(text, ":")
	if isPlace = isPlace && line != "" && strings.Trim(line, "0123456789") == ""; isPlace {
		// A path that is typed in a subfolder starts there, as in git; one from the root works too.
		if local, inside := s.Repo.Relative(file); inside {
			if _, exists := s.Change.Head.Lookup(local); exists {
				file = local
				found, err = head.Find(ctx, file+":"+line)
			}
		}
	}
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0 && isPlace:
		return nil, s.nothingAt(file, line)
	case len(found) == 0:
		return nil, fmt.Errorf("no symbol is named %q; write Name, Type.Name or FILE:LINE, or try `ripple search`", text)
	case slices.ContainsFunc(found, func(other symbol.Symbol) bool { return other.Name != found[0].Name || other.File != found[0].File }):
		return nil, ambiguous(text, found)
	}
	return found, nil
}

func (s *Session) nothingAt(file, line string) error {
	if _, exists := s.Change.Head.Lookup(file); !exists {
		return fmt.Errorf("no file is named %q; give its path from here or from the repository's root", file)
	}
	if _, analysed := s.Analysis().Head.Outline(file); !analysed {
		return fmt.Errorf("ripple cannot analyse %s, so its callers are unknown; docs/languages.md lists the supported languages", file)
	}
	return fmt.Errorf("%s:%s is not inside a definition; give a line of a function, a type or a variable", file, line)
}

func ambiguous(text string, found []symbol.Symbol) error {
	var names []string
	for _, s := range found[:min(len(found), maxCandidates)] {
		names = append(names, fmt.Sprintf("%s (%s:%d)", s.Name, s.File, s.Line))
	}
	if more := len(found) - maxCandidates; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return fmt.Errorf("%q is ambiguous; name one as Type.Name or FILE:LINE: %s", text, strings.Join(names, ", "))
}
