package impact

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
)

// reportJSON is a report in the shape that scripts and agents rely on. No list in it is null.
type reportJSON struct {
	Version      int            `json:"version"`
	Partial      bool           `json:"partial"`
	Risk         int            `json:"risk"`
	Reasons      []string       `json:"reasons"`
	Unscored     []string       `json:"unscored"`
	Files        []fileJSON     `json:"files"`
	Symbols      []symbolJSON   `json:"symbols"`
	Checks       []checkJSON    `json:"checks"`
	Contracts    []contractJSON `json:"contracts"`
	Chapters     []chapterJSON  `json:"chapters"`
	Start        []startJSON    `json:"start"`
	ReadingOrder []string       `json:"reading_order"`
	TestCommands []string       `json:"test_commands"`
}

type fileJSON struct {
	Path      string        `json:"path"`
	OldPath   string        `json:"old_path"`
	Status    change.Status `json:"status"`
	Added     int           `json:"added"`
	Deleted   int           `json:"deleted"`
	Binary    bool          `json:"binary"`
	NotUTF8   bool          `json:"not_utf8,omitempty"`
	Analysed  bool          `json:"analysed"`
	Risk      int           `json:"risk"`
	Uncovered []int         `json:"uncovered"`
}

type placeJSON struct {
	Name string `json:"name"`
	File string `json:"file"`
	Line int    `json:"line"`
}

type symbolJSON struct {
	placeJSON
	Kind       symbol.Kind  `json:"kind"`
	Side       change.Side  `json:"side"`
	Change     Change       `json:"change"`
	Compatible bool         `json:"compatible"`
	OldName    string       `json:"old_name"`
	OldFile    string       `json:"old_file"`
	Risk       int          `json:"risk"`
	Reasons    []string     `json:"reasons"`
	Callers    []callerJSON `json:"callers"`
	Unread     []UnreadJSON `json:"unread"`
	Supers     []placeJSON  `json:"supers"`
	Subs       []placeJSON  `json:"subs"`
	Tests      []placeJSON  `json:"tests"`
	Entries    []entryJSON  `json:"entries"`
	MoreTests  bool         `json:"more_tests"`
}

type callerJSON struct {
	placeJSON
	Depth      int               `json:"depth"`
	Confidence symbol.Confidence `json:"confidence"`
	Test       bool              `json:"test"`
	Via        string            `json:"via"`
	Kind       symbol.Relation   `json:"kind"`
	Side       change.Side       `json:"side"`
	Updated    bool              `json:"updated"`
	Parent     int               `json:"parent"`
	Repo       string            `json:"repo,omitempty"`
}

// UnreadJSON is an unread place in the shape that scripts rely on.
type UnreadJSON struct {
	File string      `json:"file"`
	Line int         `json:"line"`
	Side change.Side `json:"side"`
	Why  symbol.Gap  `json:"why"`
}

// JSON returns the place, ready to be marshalled.
func (u Unread) JSON() UnreadJSON { return UnreadJSON{u.File, u.Line, u.Side, u.Why} }

type entryJSON struct {
	placeJSON
	Kind  EntryKind `json:"kind"`
	Label string    `json:"label"`
}

type checkJSON struct {
	Rule      string      `json:"rule"`
	Level     Level       `json:"level"`
	File      string      `json:"file"`
	Line      int         `json:"line"`
	Side      change.Side `json:"side"`
	Symbol    string      `json:"symbol"`
	Message   string      `json:"message"`
	CauseFile string      `json:"cause_file"`
	CauseLine int         `json:"cause_line"`
	CauseSide change.Side `json:"cause_side"`
	OnTrunk   bool        `json:"on_trunk"`
	Repo      string      `json:"repo,omitempty"`
}

// WriteJSON prints the report, indented. It encodes one symbol at a time, since the callers of a large change take 100 MB.
func (r *Report) WriteJSON(w io.Writer) error {
	const symbols = "\n  \"symbols\": ["
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(r.jsonWithoutSymbols()); err != nil {
		return err
	}
	before, after, _ := strings.Cut(buffer.String(), symbols)
	buffer.Reset()
	buffer.WriteString(before + symbols)
	encoder.SetIndent("    ", "  ")
	for i, s := range r.Symbols {
		if i > 0 {
			buffer.WriteByte(',')
		}
		buffer.WriteString("\n    ")
		if err := encoder.Encode(s.json()); err != nil {
			return err
		}
		buffer.Truncate(buffer.Len() - len("\n"))
		if _, err := buffer.WriteTo(w); err != nil {
			return err
		}
	}
	if len(r.Symbols) > 0 {
		buffer.WriteString("\n  ")
	}
	buffer.WriteString(after)
	_, err := buffer.WriteTo(w)
	return err
}

func (r *Report) jsonWithoutSymbols() reportJSON {
	return reportJSON{
		Version: 1, Partial: r.Partial, Risk: r.Risk.Score, Reasons: list(r.Risk.Reasons), Unscored: list(r.Unscored()),
		Files: each(r.Files, File.json), Symbols: []symbolJSON{}, Checks: each(r.Checks, Check.json),
		Contracts: each(r.Contracts, Contract.json), Chapters: each(r.Chapters, Chapter.json), Start: each(r.Start, Start.json),
		ReadingOrder: list(r.ReadingOrder), TestCommands: list(r.TestCommands),
	}
}

func list[T any](items []T) []T { return append([]T{}, items...) }

func each[T, J any](items []T, convert func(T) J) []J {
	converted := make([]J, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func (f File) json() fileJSON {
	j := fileJSON{Path: f.Path, OldPath: f.OldPath, Status: f.Status, Analysed: f.Analysed, Risk: f.Risk, Uncovered: list(f.Uncovered)}
	if d, err := f.Diff(); err == nil { // a file that cannot be read is not analysed, which says so
		j.Added, j.Deleted, j.Binary, j.NotUTF8 = d.Added, d.Deleted, d.Binary, d.NotUTF8
	}
	return j
}

func placeOf(s symbol.Symbol) placeJSON { return placeJSON{s.Name, s.File, s.Line} }

func (r Radius) json() symbolJSON {
	relatives := func(k symbol.Relative) placeJSON { return placeOf(k.Symbol) }
	return symbolJSON{
		placeJSON: placeOf(r.Symbol), Kind: r.Kind, Side: r.Side, Change: r.Change, OldName: r.Before.Name, OldFile: r.Before.File,
		Risk: r.Risk.Score, Reasons: list(r.Risk.Reasons), Callers: each(r.Callers, Caller.json), Unread: each(r.Unread, Unread.JSON),
		Supers: each(r.Hierarchy.Supers, relatives), Subs: each(r.Hierarchy.Subs, relatives), Tests: each(r.Tests, placeOf), MoreTests: r.MoreTests,
		Entries: each(r.Entries, Entry.json), Compatible: r.Compatible,
	}
}

func (e Entry) json() entryJSON { return entryJSON{placeOf(e.Symbol), e.EntryKind, e.Label} }

func (c Caller) json() callerJSON {
	return callerJSON{placeJSON{c.From.Name, c.File, c.Line}, c.Depth, c.Confidence, c.From.Test, c.Via, c.Relation, c.Side, c.Updated, c.Parent, c.Repo}
}

func (c Check) json() checkJSON {
	return checkJSON{c.Rule, c.Level, c.File, c.Line, c.Side, c.Symbol, c.Message, c.Cause.File, c.Cause.Line, c.Cause.Side, c.OnTrunk, c.Repo}
}
