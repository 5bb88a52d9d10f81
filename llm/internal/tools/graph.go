package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ripple/graph"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/llm/internal/source"
)

const (
	mostDepth = 5
	// mostCandidates is how many namesakes are each answered for. More are only listed.
	mostCandidates = 3
	partial        = "Partial: the search ran out of budget, so there may be more."
)

// subject is a symbol that a tool is asked about, with the graph that holds it.
type subject struct {
	symbol.Symbol
	side  change.Side
	graph *graph.Graph
}

// forEach answers for each definition that the argument "symbol" names. One that the change deleted is found in the base.
func (b Box) forEach(ctx context.Context, args arguments, answer func(subject) ([]string, error)) ([]string, error) {
	subjects, err := b.find(ctx, args.text("symbol"), args.side())
	if len(subjects) == 0 && args.side() == change.New {
		subjects, _ = b.find(ctx, args.text("symbol"), change.Old) // the head's error is the one to tell
	}
	var out []string
	switch {
	case len(subjects) == 0:
		return nil, err
	case len(subjects) > mostCandidates:
		out = []string{fmt.Sprintf("%d definitions have that name; ask again with one's FILE:LINE.", len(subjects))}
	}
	for _, s := range subjects {
		heading := fmt.Sprintf("## %s %s %s:%d", s.Kind, s.Name, s.File, s.Line)
		if s.side == change.Old {
			heading += " (old side)"
		}
		if out = append(out, heading); len(subjects) <= mostCandidates {
			lines, err := answer(s)
			if err != nil {
				return nil, err
			}
			out = append(out, lines...)
		}
	}
	return out, nil
}

func (b Box) find(ctx context.Context, name string, side change.Side) ([]subject, error) {
	g := b.Analysis().Side(side)
	symbols, err := g.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	var subjects []subject
	for _, s := range symbols {
		if !b.Files.Withheld(s.File) {
			subjects = append(subjects, subject{s, side, g})
		}
	}
	if len(subjects) == 0 {
		return nil, fmt.Errorf("no definition named %q; try Type.Name, FILE:LINE or search_text", name)
	}
	return subjects, nil
}

func (b Box) definition(ctx context.Context, args arguments) ([]string, error) {
	return b.forEach(ctx, args, func(s subject) ([]string, error) {
		lines, err := b.Files.Lines(s.side, s.File)
		return numbered(lines, source.CommentStart(lines, s.Start), s.End), err
	})
}

func (b Box) callers(ctx context.Context, args arguments) ([]string, error) {
	return b.forEach(ctx, args, func(s subject) ([]string, error) {
		reach, err := s.graph.Callers(ctx, s.Symbol, min(args.number("depth", 1), mostDepth))
		return b.uses(ctx, s.side, reach, "No callers."), err
	})
}

func (b Box) references(ctx context.Context, args arguments) ([]string, error) {
	return b.forEach(ctx, args, func(s subject) ([]string, error) {
		reach, err := s.graph.References(ctx, s.Symbol)
		return b.uses(ctx, s.side, reach, "No references."), err
	})
}

func (b Box) uses(ctx context.Context, side change.Side, reach symbol.Reach, none string) []string {
	var out []string
	if reach.Partial {
		out = []string{partial}
	}
	for _, caller := range reach.Callers {
		out = append(out, b.use(ctx, side, caller))
	}
	for _, u := range reach.Unread {
		out = append(out, b.unread(impact.Unread{Unread: u, Side: side}))
	}
	return orElse(out, none)
}

// unread describes on one line a place that may be a use.
func (b Box) unread(u impact.Unread) string {
	lines, err := b.Files.Lines(u.Side, u.File)
	switch {
	case b.Files.Withheld(u.File):
		return "(an unread place in a file that is withheld)"
	case err != nil || u.Line > len(lines): // too large to show
		return fmt.Sprintf("%s:%d [unread: %s]", u.File, u.Line, u.Why)
	}
	return fmt.Sprintf("%s:%d [unread: %s]: %s", u.File, u.Line, u.Why, excerpt(lines[u.Line-1]))
}

// use describes a use on one line: its place, what it lies in, what is special about it, and its code.
func (b Box) use(ctx context.Context, side change.Side, c symbol.Caller, marks ...string) string {
	lines, err := b.Files.Lines(side, c.File)
	if err != nil || c.Line < 1 || c.Line > len(lines) {
		return "(one in a file that is withheld)"
	}
	if c.Depth > 1 {
		marks = append(marks, fmt.Sprint("depth ", c.Depth))
	}
	if c.Via != "" {
		marks = append(marks, "via "+b.Files.Via(ctx, b.Analysis().Side(side), c.Via))
	}
	if c.From.Test {
		marks = append(marks, "test")
	}
	return fmt.Sprintf("%s:%d in %s%s: %s", c.File, c.Line, c.From.Name, bracket(c.Confidence, marks...), excerpt(lines[c.Line-1]))
}

func bracket(confidence symbol.Confidence, marks ...string) string {
	if confidence != symbol.Exact {
		marks = append(marks, string(confidence))
	}
	if len(marks) == 0 {
		return ""
	}
	return " (" + strings.Join(marks, ", ") + ")"
}

func (b Box) callees(ctx context.Context, args arguments) ([]string, error) {
	return b.forEach(ctx, args, func(s subject) ([]string, error) {
		edges, err := s.graph.Callees(ctx, s.Symbol)
		var out []string
		for _, e := range edges {
			if b.Files.Withheld(e.To.File) {
				out = append(out, fmt.Sprintf("line %d calls code in a file that is withheld", e.Line))
			} else {
				out = append(out, fmt.Sprintf("line %d calls %s %s:%d%s", e.Line, e.To.Name, e.To.File, e.To.Line, bracket(e.Confidence)))
			}
		}
		return orElse(out, "It calls nothing in this repository."), err
	})
}

func (b Box) hierarchy(ctx context.Context, args arguments) ([]string, error) {
	return b.forEach(ctx, args, func(s subject) ([]string, error) {
		h, err := s.graph.Hierarchy(ctx, s.Symbol)
		var out []string
		for i, relative := range slices.Concat(h.Supers, h.Subs) {
			direction := "below"
			if i < len(h.Supers) {
				direction = "above"
			}
			if b.Files.Withheld(relative.File) {
				out = append(out, direction+": one in a file that is withheld")
			} else {
				out = append(out, fmt.Sprintf("%s: %s %s:%d (%s)", direction, relative.Name, relative.File, relative.Line, relative.Relation))
			}
		}
		return orElse(out, "Nothing is above or below it."), err
	})
}
