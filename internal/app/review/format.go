package review

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

// formatVersion is the version of the files that this release writes. Every release reads all earlier
// versions. Any new field needs a new version: an older release would drop it when it saves.
const formatVersion = 2

// document is the content of one saved file. docs/storage.md describes each field.
type document struct {
	Version    int           `json:"version"`
	Key        string        `json:"key"`
	Stamp      string        `json:"stamp,omitempty"`
	Head       string        `json:"head,omitempty"`
	Base       string        `json:"base,omitempty"`
	Summary    *Summary      `json:"summary,omitempty"`
	Conclusion Conclusion    `json:"conclusion,omitzero"`
	Findings   []record      `json:"findings"`
	Viewed     []mark        `json:"viewed"`
	Rounds     []roundRecord `json:"rounds,omitempty"`
	// Replies is all that a request's file of replies holds.
	Replies []finding.Reply `json:"replies,omitempty"`

	// written is when the file was last saved, or zero if there is none.
	written time.Time
	// relatedSummary is that of a related review whose findings are shown with this one's.
	relatedSummary *Summary
}

// Summary is a model's verdict on what it last reviewed.
type Summary struct {
	Text string `json:"text"`
	// Score is from 0 to 10, with 10 the riskiest.
	Score int `json:"score"`
}

// record is a saved finding. What its author said, and what the user made of that, are kept apart,
// so that a rerun can refresh the first without touching the second.
type record struct {
	ID      string         `json:"id"`
	Source  finding.Source `json:"source"`
	Rule    string         `json:"rule,omitempty"`
	Subject string         `json:"subject,omitempty"`
	Anchor  anchor         `json:"anchor"`
	Text
	Evidence   []evidence `json:"evidence,omitempty"`
	Unverified bool       `json:"unverified,omitempty"`
	Dismissed  bool       `json:"dismissed,omitempty"`
	Reason     string     `json:"reason,omitempty"`
	Withdrawn  bool       `json:"withdrawn,omitempty"`

	Decision finding.State `json:"decision,omitempty"`
	Edit     *Text         `json:"edit,omitempty"`

	Work *workSample `json:"work,omitempty"`
	// Fingerprint is that of the change that the finding was made on.
	Fingerprint string `json:"fingerprint,omitempty"`
	// home is the key of the related review that holds the record, or "" for the change's own.
	home string
}

// Text is the part of a finding that the user can edit.
type Text struct {
	Severity   finding.Severity `json:"severity"`
	Title      string           `json:"title"`
	Body       string           `json:"body,omitempty"`
	Suggestion string           `json:"suggestion,omitempty"`
	// RunOn is as in [finding.Finding].
	RunOn bool `json:"run_on,omitempty"`
}

// TextOf returns the editable part of a finding.
func TextOf(f finding.Finding) Text {
	return Text{Severity: f.Severity, Title: f.Title, Body: f.Body, RunOn: f.RunOn, Suggestion: cmp.Or(f.Suggestion, f.Dropped.Code)}
}

type evidence struct {
	Anchor anchor `json:"anchor"`
	Note   string `json:"note,omitempty"`
}

// anchor holds enough of some lines and their surroundings to find them again in any later snapshot.
type anchor struct {
	Path string      `json:"path"`
	Side change.Side `json:"side"`
	Blob string      `json:"blob,omitempty"`
	// Line is 0 for a whole file; After then holds the file's first landmarks.
	Line  int      `json:"line,omitempty"`
	Lines []string `json:"lines,omitempty"`
	// Before and After list the nearest landmarks first.
	Before []landmark `json:"before,omitempty"`
	After  []landmark `json:"after,omitempty"`
	// CopiesAbove and CopiesBelow count the other places in the file that held the same lines.
	CopiesAbove int `json:"twins_above,omitempty"`
	CopiesBelow int `json:"twins_below,omitempty"`
}

// landmark is a line that its file held only once.
type landmark struct {
	Text string `json:"text"`
	// Offset is its line less the anchor's first, and Copies counts the other copies of the anchor's lines between the two.
	Offset int `json:"offset"`
	Copies int `json:"twins,omitempty"`
}

// mark says that a hunk was viewed.
type mark struct {
	Path string `json:"path"`
	Hunk string `json:"hunk"`
	home string // as in a record
}

// touched reports whether the user has put any work into the finding.
func (r *record) touched() bool { return r.Decision != "" || r.Edit != nil }

func (d *document) find(id string) *record {
	for i := range d.Findings {
		if d.Findings[i].ID == id {
			return &d.Findings[i]
		}
	}
	return nil
}

func (d *document) encode() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	err := encoder.Encode(d)
	return out.Bytes(), err
}

var errNewer = errors.New("a newer ripple wrote it")

func decode(data []byte) (*document, error) {
	data = bytes.TrimPrefix(data, []byte(byteOrderMark))
	var head struct{ Version int }
	if err := json.Unmarshal(data, &head); err != nil {
		return nil, err
	}
	if head.Version > formatVersion {
		return nil, fmt.Errorf("%w, in format %d", errNewer, head.Version)
	}
	doc := new(document)
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(doc); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	return doc, doc.validate()
}

func (d *document) validate() error {
	if d.Version < 1 {
		return errors.New("it names no format version")
	}
	seen := map[string]bool{}
	for i, r := range d.Findings {
		decision := r.Decision == "" || r.Decision == finding.Accepted || r.Decision == finding.Rejected
		source := r.Source == finding.Model || r.Source == finding.Graph || r.Source == finding.User
		uniqueID := r.ID != "" && !seen[r.ID]
		anchors := r.Anchor.valid() && !slices.ContainsFunc(r.Evidence, func(e evidence) bool { return !e.Anchor.valid() })
		if !uniqueID || !decision || !source || !anchors {
			return fmt.Errorf("finding %d is not well formed", i+1)
		}
		seen[r.ID] = true
	}
	return nil
}

func (a anchor) valid() bool {
	knownSide := a.Side == change.New || a.Side == change.Old
	linesHavePlace := a.Line > 0 || len(a.Lines) == 0
	negative := min(a.Line, a.CopiesAbove, a.CopiesBelow) < 0 ||
		slices.ContainsFunc(slices.Concat(a.Before, a.After), func(l landmark) bool { return l.Copies < 0 })
	return knownSide && linesHavePlace && !negative
}
