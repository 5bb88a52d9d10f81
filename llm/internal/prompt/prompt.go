// Package prompt chooses the code that a model reads, and words the request.
//
// Invariant: a prompt is a pure function of the change, the graph and the settings. No line appears in it twice,
// it says what it left out, and it exceeds its budget only when the instructions and one bare hunk already do.
package prompt

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"ripple/graph"
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/llm/internal/evidence"
	"ripple/llm/internal/retrieve"
	"ripple/llm/internal/source"
	"ripple/llm/tokens"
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
type Role = evidence.Role

// The roles of the pieces that are no ranked evidence.
const (
	Hunk    Role = "hunk"
	Similar Role = "similar"
	Subject Role = "finding"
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
	Batch
	System, User string
	// Tools names the tools that are offered with it.
	Tools []string
	// Tokens counts both texts.
	Tokens int
	// Pieces lists all the code in User, and Omitted names what the budget left out.
	Pieces  []Piece
	Omitted []string
	// Fingerprint is the same text without line numbers and asides, so that it survives an edit further up the file or in another chapter.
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
	// Analysis gives the chapters. Beyond that, it, Evidence and Index are used only by the modes that need them.
	Analysis func() *graph.Analysis
	Evidence *evidence.Finder
	Index    *retrieve.Index
	// Budget is the most tokens that a prompt may take, instructions included.
	Budget int
	// RulesFile is the path of the team's conventions in the base.
	RulesFile string

	loadRules sync.Once
	rules     string
	rulesErr  error
	mu        sync.Mutex
	account   *account
}

// Request says what a prompt is to be about.
type Request struct {
	Batch Batch
	Mode  Mode
	// Finding, if not nil, is what the context is gathered around, as well as the batch.
	Finding *finding.Finding
	// Search says how similar code is looked for.
	Search retrieve.Options
}

// Review returns the prompt that asks for a batch's review.
func (b *Builder) Review(ctx context.Context, request Request) (Prompt, error) {
	return b.build(ctx, request, reviewInstructions, "")
}

// Verify returns the prompt that asks whether the request's finding is true. rejected are the findings on its lines that the user turned down.
func (b *Builder) Verify(ctx context.Context, request Request, rejected []finding.Finding) (Prompt, error) {
	closing := "## The finding to check\n" + b.describe(*request.Finding)
	for _, r := range rejected {
		closing += "\nThe user has already rejected this point; dismiss the finding if it is the same one: " + r.Title
	}
	return b.build(ctx, request, verifyInstructions, closing)
}

// Ask returns the prompt that opens a conversation about a hunk or a finding.
func (b *Builder) Ask(ctx context.Context, request Request) (Prompt, error) {
	closing := ""
	if request.Finding != nil {
		closing = "## The finding in question\n" + b.describe(*request.Finding)
	}
	return b.build(ctx, request, askInstructions, closing)
}

func (b *Builder) build(ctx context.Context, request Request, instructions, closing string) (Prompt, error) {
	if ctx.Err() != nil {
		return Prompt{}, ctx.Err()
	}
	system, closing := instructions+b.teamRules(), b.Files.Prose(closing)
	p, err := newPage(b.Files, request.Batch, b.Budget-tokens.Count(system)-tokens.Count(closing))
	if err != nil {
		return Prompt{}, err
	}
	if f := request.Finding; f != nil && f.Line > 0 {
		p.add(excerpt{Subject, f.Side, f.File, "the finding's lines"}, span{f.Line - nearLines, f.EndLine + nearLines})
	}
	if err := (&gatherer{Builder: b, page: p, ctx: ctx, batch: request.Batch}).fill(request); err != nil {
		return Prompt{}, err
	}
	user := join(p.render(true), closing)
	return Prompt{
		Batch: request.Batch, System: system, User: user, Tokens: tokens.Count(system) + tokens.Count(user),
		Pieces: p.pieces(), Omitted: p.omitted(), Fingerprint: join(system, p.render(false), closing),
	}, nil
}

// describe quotes a finding from the redacted file, since a saved quote is the code as it is.
func (b *Builder) describe(f finding.Finding) string {
	quote := ""
	if lines, _ := b.Files.Lines(f.Side, f.File); f.Line > 0 && f.Line <= len(lines) { // with no lines there is no quote
		quote = strings.TrimSpace(lines[f.Line-1])
	}
	const most = 2000 // bytes of a body; a model can ramble
	body := f.Body
	if len(body) > most {
		body = body[:most] + "…"
	}
	return fmt.Sprintf("In %s (%s side), at: %s\n%s: %s\n%s", f.File, f.Side, quote, f.Severity, f.Title, body)
}

func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}
