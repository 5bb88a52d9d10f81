// Package prompt chooses the code that a model reads, and words the request.
//
// Invariant: a prompt is a pure function of the change, the graph and the settings. No line appears in it twice,
// it says what it left out, and it exceeds its budget only when the instructions and the bare hunk already do.
package prompt

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"ripple/internal/change"
	"ripple/internal/finding"
	"ripple/llm/internal/source"
	"ripple/llm/internal/tokens"
)

// Mode says where a hunk's context comes from.
type Mode string

// The context modes.
const (
	Diff     Mode = "diff"
	Graph    Mode = "graph"
	RAG      Mode = "rag"
	GraphRAG Mode = "graph+rag"
)

// UsesGraph reports whether the mode draws on the graph.
func (m Mode) UsesGraph() bool { return m == Graph || m == GraphRAG }

// Retrieves reports whether the mode draws on similar code.
func (m Mode) Retrieves() bool { return m == RAG || m == GraphRAG }

// Role says why a piece is in a prompt.
type Role string

// The roles of pieces.
const (
	Hunk      Role = "hunk"
	Enclosing Role = "enclosing"
	Callee    Role = "callee"
	CallSite  Role = "call-site"
	Type      Role = "type"
	Value     Role = "value"
	Override  Role = "override"
	Test      Role = "test"
	Sibling   Role = "sibling"
	Similar   Role = "similar"
	Subject   Role = "finding"
)

// Piece is a run of lines that a prompt holds, from Start to End inclusive.
type Piece struct {
	Role       Role
	File       string
	Side       change.Side
	Start, End int
}

// Prompt is one request's text, with an account of what is in it.
type Prompt struct {
	Unit
	System, User string
	// Tools names the tools that are offered with it.
	Tools []string
	// Tokens counts both texts.
	Tokens int
	// Pieces lists all the code in User, and Omitted names what the budget left out.
	Pieces  []Piece
	Omitted []string
	// Fingerprint is the same text without line numbers, so that it survives an edit further up the file.
	Fingerprint string
}

// Holds reports whether the prompt shows every line from start to end of a file.
func (p Prompt) Holds(side change.Side, file string, start, end int) bool {
	for line := start; line <= end; line++ {
		if !slices.ContainsFunc(p.Pieces, func(piece Piece) bool {
			return piece.Side == side && piece.File == file && piece.Start <= line && line <= piece.End
		}) {
			return false
		}
	}
	return true
}

// Builder builds the prompts of one change. It is safe for concurrent use.
type Builder struct {
	Change *change.Change
	Files  *source.Files
	// Budget is the most tokens that a prompt may take, instructions included.
	Budget int
	// RulesFile is the path of the team's conventions in the base.
	RulesFile string

	loadRules sync.Once
	rules     string
}

// Review returns the prompt that asks for a unit's review.
func (b *Builder) Review(ctx context.Context, unit Unit, mode Mode) (Prompt, error) {
	return b.build(ctx, unit, mode, reviewInstructions, nil, "")
}

// Verify returns the prompt that asks whether a finding is true. rejected are the user's verdicts on the same lines.
func (b *Builder) Verify(ctx context.Context, unit Unit, mode Mode, f finding.Finding, rejected []finding.Finding) (Prompt, error) {
	closing := "## The finding to check\n" + describe(f)
	for _, r := range rejected {
		closing += "\nThe user has already rejected this point; dismiss the finding if it is the same one: " + r.Title
	}
	return b.build(ctx, unit, mode, verifyInstructions, &f, closing)
}

// Ask returns the prompt that opens a talk about a unit or, if f is not nil, about a finding.
func (b *Builder) Ask(ctx context.Context, unit Unit, mode Mode, f *finding.Finding) (Prompt, error) {
	closing := ""
	if f != nil {
		closing = "## The finding in question\n" + describe(*f)
	}
	return b.build(ctx, unit, mode, askInstructions, f, closing)
}

func (b *Builder) build(ctx context.Context, unit Unit, mode Mode, instructions string, about *finding.Finding, closing string) (Prompt, error) {
	if ctx.Err() != nil {
		return Prompt{}, ctx.Err()
	}
	system, closing := instructions+b.teamRules(), b.Files.Prose(closing)
	p, err := newPage(b.Files, unit, b.Budget-tokens.Count(system)-tokens.Count(closing))
	if err != nil {
		return Prompt{}, err
	}
	if about != nil && about.Line > 0 {
		p.add(excerpt{role: Subject, side: about.Side, file: about.File, title: "the finding's lines"}, span{about.Line - 3, about.EndLine + 3})
	}
	_ = mode
	user := join(p.render(true), closing)
	return Prompt{
		Unit: unit, System: system, User: user, Tokens: tokens.Count(system) + tokens.Count(user),
		Pieces: p.pieces(), Omitted: p.omitted(), Fingerprint: join(system, p.render(false), closing),
	}, ctx.Err()
}

func describe(f finding.Finding) string {
	const most = 2000 // bytes of a body; a model can ramble
	body := f.Body
	if len(body) > most {
		body = body[:most] + "…"
	}
	return fmt.Sprintf("In %s (%s side), at: %s\n%s: %s\n%s", f.File, f.Side, strings.TrimSpace(f.Quote), f.Severity, f.Title, body)
}

// teamRules reads the base, so that a change cannot write the rules by which it is judged.
func (b *Builder) teamRules() string {
	b.loadRules.Do(func() {
		lines, _ := b.Files.Lines(change.Old, strings.TrimPrefix(b.RulesFile, "./")) // most repositories have none
		n := tokens.Fit(lines, b.Budget/3)
		if n < len(lines) {
			lines = append(lines[:n:n], fmt.Sprintf("(%d more lines are left out)", len(lines)-n))
		}
		if rules := strings.TrimSpace(strings.Join(lines, "\n")); rules != "" {
			b.rules = "\n\nThe team's conventions; report a change that breaks one:\n" + rules
		}
	})
	return b.rules
}

func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}
