package review

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

const (
	idLength = 10
	// maxText bounds the title, body and suggestion of a comment together, below what forges take.
	maxText = 60_000
)

var errEmpty = errors.New("the comment is empty; write some text")

// Add saves the findings of a model's review, and returns them as saved, in the same order.
// One that was made before, even in other words, keeps its id; if the user has decided on it or edited it,
// it stays as it is. Of a finding's State only Dismissed counts, and its Quote is taken from its lines.
func (r *Review) Add(findings ...finding.Finding) ([]finding.Finding, error) {
	if len(findings) == 0 {
		return nil, nil
	}
	var ids []string
	err := r.work(func(doc *document) error {
		fresh := make([]record, len(findings))
		for i, f := range findings {
			fresh[i], _ = r.record(r.inWhole(f)) // one on lines that do not exist is kept, as outdated
		}
		ids = doc.merge(fresh, sameTitle, reworded)
		return nil
	})
	if err != nil {
		return nil, err
	}
	saved := make([]finding.Finding, len(ids))
	for i, id := range ids {
		saved[i], _ = r.Finding(id)
	}
	return saved, nil
}

// Comment saves one remark on a line, a range, or a whole file if Line is 0, as a step that can be undone.
// With no Title, the first line of Body is the title. A `suggestion` fence in Body is its suggestion.
// Source is User unless it is set. The remark is open, unless State is Accepted. The same words on the same lines are saved only once.
func (r *Review) Comment(f finding.Finding) (finding.Finding, error) {
	if f.Source == "" {
		f.Source = finding.User
	}
	if err := checkComment(f); err != nil {
		return finding.Finding{}, err
	}
	text := TextOf(f).withFence()
	f.Title, f.Body, f.Suggestion = text.Title, text.Body, text.Suggestion
	var id string
	var before *record
	save := r.act
	if f.Source != finding.User { // an agent's remark does not show that the user has seen the change
		save = r.work
	}
	err := save(func(doc *document) error {
		fresh, err := r.record(r.inWhole(f))
		if err != nil {
			return err
		}
		count := len(doc.Findings)
		id = doc.merge([]record{fresh})[0]
		if len(doc.Findings) == count {
			before = new(*doc.find(id))
		}
		if f.State == finding.Accepted {
			doc.find(id).Decision = finding.Accepted
		}
		return nil
	})
	if err != nil {
		return finding.Finding{}, err
	}
	r.remember("comment", func(doc *document) {
		if doc.remove(id); before != nil {
			doc.restore(*before)
		}
	}, id)
	saved, _ := r.Finding(id)
	return saved, nil
}

// Hold reads a file now, so that a later [Review.Comment] lies on its present lines even if it has been rewritten.
func (r *Review) Hold(path string, side change.Side) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.locator.source(side, path)
}

func checkComment(f finding.Finding) error {
	switch size := len(f.Title) + len(f.Body) + len(f.Suggestion); {
	case size > maxText:
		return fmt.Errorf("the comment has %d bytes; keep it under %d", size, maxText)
	case f.Severity != "" && !slices.Contains(finding.Severities(), f.Severity):
		return fmt.Errorf("%q is not a severity; use critical, major, minor or nit", f.Severity)
	case !slices.Contains([]change.Side{"", change.New, change.Old}, f.Side):
		return fmt.Errorf("%q is not a side; use new, or old for lines as they were before the change", f.Side)
	case f.EndLine != 0 && (f.Line == 0 || f.EndLine < f.Line):
		return fmt.Errorf("%d to %d is not a range of lines; count from 1, and give the first line first", f.Line, f.EndLine)
	}
	return nil
}

// record anchors a finding. The record is whole even when the error says what is wrong with it.
func (r *Review) record(f finding.Finding) (record, error) {
	a, err := r.locator.anchor(f.Side, f.File, f.Line, f.EndLine)
	fresh := record{
		Source: f.Source, Rule: f.Rule, Anchor: a, Text: TextOf(f).tidy(), Work: r.editFinder.workAt(a),
		Unverified: f.Unverified, Dismissed: f.State == finding.Dismissed, Reason: f.Reason,
	}
	if fresh.Source == "" {
		fresh.Source = finding.Model
	}
	if fresh.Source != finding.Graph {
		fresh.Fingerprint = r.fingerprint()
	}
	for _, e := range f.Evidence {
		if a, err := r.locator.anchor(e.Side, e.File, e.Line, e.Line); err == nil {
			fresh.Evidence = append(fresh.Evidence, evidence{Anchor: a, Note: e.Note})
		}
	}
	if fresh.Title == "" {
		err = errEmpty
	}
	return fresh, err
}

// tidy makes text what it will be when read back, with a title of one line.
func (t Text) tidy() Text {
	t.Title, t.Body, t.Suggestion = valid(t.Title), strings.TrimSpace(valid(t.Body)), valid(t.Suggestion)
	if strings.TrimSpace(t.Title) == "" {
		t.Title, t.Body, _ = strings.Cut(t.Body, "\n")
		second, _, _ := strings.Cut(t.Body, "\n")
		t.RunOn = strings.TrimSpace(second) != ""
	}
	t.Title, t.Body = strings.Join(strings.Fields(t.Title), " "), strings.TrimSpace(t.Body)
	if t.Severity == "" {
		t.Severity = finding.Minor
	}
	return t
}

func valid(s string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.ToValidUTF8(s, "\uFFFD"))
}

// merge adds the fresh records that the document lacks, refreshes the others, and returns the id of each.
func (d *document) merge(fresh []record, tests ...match) []string {
	ids := d.pair(fresh, tests)
	for i, r := range fresh {
		if ids[i] == "" {
			if twin := slices.IndexFunc(fresh[:i], func(other record) bool { return identical(&other, &r) }); twin >= 0 {
				ids[i] = ids[twin]
				continue
			}
			r.ID = d.newID(&r)
			ids[i], d.Findings = r.ID, append(d.Findings, r)
			continue
		}
		saved := d.find(ids[i])
		if !saved.touched() || r.Source == finding.Graph { // a check's message may name lines, which move
			r.ID, r.Decision, r.Edit, r.home = saved.ID, saved.Decision, saved.Edit, saved.home
			if saved.home != "" { // it is still on the work of its own review
				r.Work = saved.Work
			}
			*saved = r
		}
	}
	return ids
}

// pair gives each fresh record the id of the saved one that says the same, or "". The tests go from strict to
// loose. A saved record is given out once, so that two findings of one review are never taken for each other.
func (d *document) pair(fresh []record, tests []match) []string {
	ids := make([]string, len(fresh))
	taken := map[string]bool{}
	for _, same := range append([]match{sameText}, tests...) {
		for i := range fresh {
			for j := 0; j < len(d.Findings) && ids[i] == ""; j++ {
				if saved := &d.Findings[j]; samePlace(saved, &fresh[i]) && same(saved, &fresh[i]) &&
					(!taken[saved.ID] || identical(saved, &fresh[i])) {
					ids[i], taken[saved.ID] = saved.ID, true
				}
			}
		}
	}
	return ids
}

// newID hashes what a finding is about and no line number, so another clone or a rebase gives the same id.
func (d *document) newID(r *record) string {
	about := r.Title
	if r.Source == finding.Graph {
		about = r.Rule + " " + r.Subject
	}
	a := r.Anchor
	id := digest(d.Key, string(r.Source), about, a.Path, string(a.Side),
		strings.Join(bareLines(a.Lines), "\n"), strconv.Itoa(a.CopiesAbove))
	if d.find(id[:idLength]) != nil {
		id = digest(id, r.Body, r.Suggestion)
	}
	for d.find(id[:idLength]) != nil {
		id = digest(id)
	}
	return id[:idLength]
}
