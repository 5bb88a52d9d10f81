package chapter

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/facts"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/text"
)

const (
	// An edit is a pattern once it is made in minFiles files, or minHunks times.
	minFiles, minHunks = 3, 5
	// maxStray is how many edits a hunk may have beside those of a pattern, and still be taken for a slip in it.
	maxStray = 2
	// outnumbered is how many times as common as an exception its pattern is, at least.
	outnumbered = 3
	// maxPatterns bounds the patterns that each hunk is compared with.
	maxPatterns = 20
)

// pattern is some hunks that make the same edits.
type pattern struct {
	title string
	edits []edit
	parts []*part
	// isRepeat is true unless it is a rename, which cannot alter what the code does.
	isRepeat bool
}

func (b *book) foldMechanical() {
	b.fold(func(p *part) bool { return p.file.IsMadeByTool() && !changed.IsMigration(p.file.Path) }, toolTitle)
	b.fold(isFormatting, named("Formatting"))
	for _, p := range b.open() {
		if p.Hunk != nil && p.Of.Status != change.Added && p.Of.Status != change.Deleted {
			p.edits = p.findEdits()
		}
	}
	patterns := b.renames()
	b.fold(isMove, moveTitle)
	b.foldPatterns(patterns)
	b.fold(isImports, named("Imports"))
}

func named(title string) func([]*part) string { return func([]*part) string { return title } }

func toolTitle(parts []*part) string {
	var names []string
	for _, f := range filesOf(parts) {
		names = append(names, path.Base(f.Path))
	}
	return "Generated or vendored: " + some(names)
}

// open returns the parts that have no chapter yet.
func (b *book) open() []*part {
	return slices.DeleteFunc(slices.Clone(b.parts), func(p *part) bool { return p.chapter != nil })
}

// fold makes one mechanical chapter of the open parts that fit.
func (b *book) fold(fits func(*part) bool, title func([]*part) string) {
	if parts := slices.DeleteFunc(b.open(), func(p *part) bool { return p.isUnfoldable || !fits(p) }); len(parts) > 0 {
		b.newDraft(&draft{title: title(parts), mechanical: true}, parts)
	}
}

func (b *book) newDraft(d *draft, parts []*part) *draft {
	d.add(parts...)
	b.drafts = append(b.drafts, d)
	return d
}

// sides returns the text of a hunk before and after.
func sides(hunk *change.Hunk) (before, after string) {
	var a, b strings.Builder
	for _, line := range hunk.Lines {
		if line.Op != change.Add {
			a.WriteString(line.Text + "\n")
		}
		if line.Op != change.Delete {
			b.WriteString(line.Text + "\n")
		}
	}
	return a.String(), b.String()
}

// freeForm lists the kinds of file that the graph does not hash, and in which line breaks and indentation mean nothing.
var freeForm = strings.Fields(".json .css .scss .less .html .xml .svg .sql .csproj .vue .svelte")

// isFormatting asks the graph where it can, since `return ⏎ x` and a dedented line differ only in spacing too.
func isFormatting(p *part) bool {
	if p.Hunk == nil || p.Of.Status == change.Added || p.Of.Status == change.Deleted {
		return false
	}
	before, after := sides(p.Hunk)
	if slices.ContainsFunc(p.symbols, func(s changed.Symbol) bool { return s.How != impact.Cosmetic }) {
		return false
	}
	if p.file.Analysed() && !p.file.New().Unit().Source.Hosted() {
		isHashed := !p.file.TopLevelChanged() || !slices.ContainsFunc(p.changedLines(), p.isTopLevelCode)
		return isHashed && !p.file.Unscored() && lettersOf(before) == lettersOf(after) // else a comment was reworded
	}
	if slices.Contains(freeForm, path.Ext(p.Of.Path)) {
		return slices.Equal(spaced.FindAllString(before, -1), spaced.FindAllString(after, -1))
	}
	return trailingSpace.ReplaceAllString(before, "\n") == trailingSpace.ReplaceAllString(after, "\n")
}

var (
	spaced        = regexp.MustCompile(`(?:"[^"\n]*"|'[^'\n]*'|\S)+`)
	trailingSpace = regexp.MustCompile(`\s*\n`)
)

func lettersOf(code string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, code)
}

// isTopLevelCode reports whether a changed line holds something, and lies in no symbol.
func (p *part) isTopLevelCode(line change.Line) bool {
	at := p.placeOf(line)
	return strings.TrimSpace(line.Text) != "" && !p.file.On(at.Side).InSymbol(at.Line)
}

// importLine matches a whole line that brings names in. It leaves out `import "./polyfill"`, which runs code.
var importLine = regexp.MustCompile(`^(?:(?:import|from|(?:pub )?use|using|package|namespace) [\w{*.(\\][^;=]*;?|#include\s.*|` +
	`(?:const|let|var) [\w{}, :]+ = require\(['"][^'"]+['"]\);?|<\?php)\s*$`)

// listedImport matches a line inside an import of several lines, and opensImports the first of those.
var (
	listedImport = regexp.MustCompile(`^\s+(?:(?:[a-zA-Z]\w* )?"[^"]+"|[\w:{}, ]+)\s*$|^[)}](?: from ['"][^'"]+['"])?;?\s*$|^\s*$`)
	opensImports = regexp.MustCompile(`^(?:import|from|use)\b.*[({]\s*$`)
	goImport     = regexp.MustCompile(`^import "[^"]+"\s*$`)
)

func (p *part) isImport(line change.Line) bool {
	const maxListed = 100
	if importLine.MatchString(line.Text) || goImport.MatchString(line.Text) && path.Ext(p.Of.Path) == ".go" {
		return true
	}
	at := p.placeOf(line)
	lines := p.file.On(at.Side).Lines
	for i := min(at.Line, len(lines)) - 1; i >= max(at.Line-maxListed, 0); i-- {
		endsList := i < at.Line-1 && strings.IndexAny(lines[i], ")}") == 0
		if endsList || !listedImport.MatchString(lines[i]) {
			return opensImports.MatchString(lines[i])
		}
	}
	return false
}

// onlyImportsAround reports whether each changed line outside the symbols is blank or an import.
func (p *part) onlyImportsAround() bool {
	return p.file.Analysed() && !slices.ContainsFunc(p.changedLines(), func(line change.Line) bool { return p.isTopLevelCode(line) && !p.isImport(line) })
}

func isImports(p *part) bool {
	return p.Hunk != nil && p.Of.Status != change.Added && p.Of.Status != change.Deleted && p.file.Analysed() &&
		!slices.ContainsFunc(p.changedLines(), func(line change.Line) bool { return strings.TrimSpace(line.Text) != "" && !p.isImport(line) })
}

func isMove(p *part) bool {
	if p.Hunk == nil {
		return p.Of.Status == change.Renamed && p.Of.Old.ID == p.Of.New.ID && p.Of.Old.Mode == p.Of.New.Mode
	}
	isAltered := func(s changed.Symbol) bool {
		// The order of fields, constants and variables may be their meaning.
		isReordered := !s.Relocated() && s.Def().Kind() != facts.Function && s.Def().Kind() != facts.Type
		return s.How != impact.Moved || s.BodyChanged() || s.SignatureChanged() || isReordered
	}
	return len(p.symbols) > 0 && !slices.ContainsFunc(p.symbols, isAltered) && p.onlyImportsAround()
}

func moveTitle(parts []*part) string {
	var names []string
	seen := map[string]bool{}
	for _, p := range parts {
		name := path.Base(p.Of.PathOn(change.Old))
		if len(p.symbols) > 0 {
			name = p.symbols[0].Before.Name()
		}
		if !seen[name] {
			seen[name], names = true, append(names, name)
		}
	}
	return "Move " + some(names)
}

// renames returns a pattern for the hunks that do nothing but follow the renames that the graph found.
func (b *book) renames() (patterns []*pattern) {
	byEdit := map[edit]*pattern{}
	for _, p := range b.parts {
		for _, s := range p.symbols {
			if s.How != impact.Renamed || s.KeepsName() {
				continue
			}
			if e := (edit{s.Before.Name(), s.After.Name()}); byEdit[e] == nil {
				byEdit[e] = &pattern{title: fmt.Sprintf("Rename %s to %s", e.from, e.to), edits: []edit{e}}
				patterns = append(patterns, byEdit[e])
			}
		}
	}
	for _, p := range b.open() {
		if len(p.edits) > 0 && !slices.ContainsFunc(p.edits, func(e edit) bool { return byEdit[e] == nil }) {
			byEdit[p.edits[0]].parts = append(byEdit[p.edits[0]].parts, p)
		}
	}
	// Thirty tests that each get a new name are one chapter, not thirty.
	isLocal := func(p *pattern) bool { return len(filesOf(p.parts)) == 1 }
	local, names := &pattern{}, []string{}
	for _, p := range patterns {
		if isLocal(p) {
			local.edits, local.parts, names = append(local.edits, p.edits...), append(local.parts, p.parts...), append(names, p.edits[0].from)
		}
	}
	if len(names) < minFiles {
		return patterns
	}
	local.title = "Rename " + some(names)
	slices.SortFunc(local.parts, func(x, y *part) int { return x.number - y.number })
	return append(slices.DeleteFunc(patterns, isLocal), local)
}

// repeats returns a pattern for each set of edits that some open hunks share, beside those of known patterns.
func (b *book) repeats(known []*pattern) (patterns []*pattern) {
	taken, byEdits := map[*part]bool{}, map[string]*pattern{}
	for _, k := range known {
		for _, p := range k.parts {
			taken[p] = true
		}
	}
	for _, p := range b.open() {
		if len(p.edits) == 0 || taken[p] || isImports(p) {
			continue
		}
		key := fmt.Sprintf("%q", p.edits)
		if byEdits[key] == nil {
			largest := slices.MaxFunc(p.edits, func(x, y edit) int { return len(lettersOf(x.from+x.to)) - len(lettersOf(y.from+y.to)) })
			byEdits[key] = &pattern{title: "The same edit: " + largest.String(), edits: p.edits, isRepeat: true}
			if len(p.edits) > 1 {
				byEdits[key].title += ", and " + text.Count(len(p.edits)-1, "other")
			}
			patterns = append(patterns, byEdits[key])
		}
		byEdits[key].parts = append(byEdits[key].parts, p)
	}
	return slices.DeleteFunc(patterns, func(p *pattern) bool { return len(p.parts) < minHunks && len(filesOf(p.parts)) < minFiles })
}

// foldPatterns folds the commonest patterns first, and takes out of the rest whatever nearly follows one of those.
func (b *book) foldPatterns(renames []*pattern) {
	patterns := slices.Concat(renames, b.repeats(renames))
	slices.SortStableFunc(patterns, func(x, y *pattern) int { return len(y.parts) - len(x.parts) })
	peers := map[*part]int{}
	for _, pattern := range patterns {
		for _, p := range pattern.parts {
			peers[p] = len(pattern.parts)
		}
	}
	for i, pattern := range patterns {
		parts := slices.DeleteFunc(pattern.parts, func(p *part) bool { return p.chapter != nil || p.isUnfoldable })
		if len(parts) == 0 {
			continue
		}
		b.newDraft(&draft{title: pattern.title, mechanical: true, isRepeat: pattern.isRepeat}, parts)
		if i >= maxPatterns || len(filesOf(parts)) < minFiles && len(parts) < minHunks {
			continue
		}
		odd := slices.DeleteFunc(b.open(), func(p *part) bool {
			return peers[p]*outnumbered > len(parts) || pattern.strayIn(p) == edit{} || b.topicOf(p.file) == docs
		})
		if len(odd) > 0 && len(odd)*2 <= len(parts) { // more would be no exceptions
			stray := pattern.strayIn(odd[0])
			why := fmt.Sprintf("%d other hunks only %s", len(parts), pattern.edits[0])
			b.newDraft(&draft{title: "Differs from its pattern: " + stray.String(), exceptionTo: pattern.title, why: why}, odd)
		}
	}
}

// strayIn returns the edit by which a hunk departs from a pattern that it nearly follows, or else the zero edit.
func (pattern *pattern) strayIn(p *part) edit {
	stray := slices.DeleteFunc(slices.Clone(p.edits), func(e edit) bool { return slices.Contains(pattern.edits, e) })
	if len(stray) == 0 || len(stray) > maxStray {
		return edit{}
	}
	// All others turn timeout into timeoutMs, and this one into timeoutS.
	endsOtherwise := slices.ContainsFunc(pattern.edits, func(e edit) bool { return lettersOf(e.from) != "" && e.from == stray[0].from })
	if len(stray) == len(p.edits) && !endsOtherwise {
		return edit{}
	}
	return stray[0]
}

func filesOf(parts []*part) (files []*changed.File) {
	for _, p := range parts {
		files = append(files, p.file)
	}
	return slices.Compact(files)
}
