// Package review keeps what is said and decided about a change: findings, comments, decisions and viewed marks.
//
// Invariant: no decision is ever lost. Each write re-reads the saved file under a lock and replaces it whole,
// and a file that cannot be understood is never written to. Where a finding lies, and whether it is outdated,
// is worked out for the change at hand, so a finding comes back with its decision when its code does.
package review

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

// Review is the saved state of one change. It is safe for concurrent use, and its reads never wait for a write.
type Review struct {
	store   Store
	change  *change.Change
	lineage *change.Lineage
	// key is the one that the review is saved under, and related are those of the reviews that it draws on.
	key     string
	related []string
	history *history
	// fingerprint returns that of the whole change.
	fingerprint func() string
	view        atomic.Pointer[view]
	hunks       sync.Map // *change.File to the []string of its hunks' hashes

	mu                sync.Mutex // guards what follows, and orders writes
	locator           *locator
	editFinder        *editFinder
	seen              []os.FileInfo // of its own file and the related ones; nil for one that is missing
	suggestionChecker suggestionChecker
}

// view is a document as it applies to the change. It is never altered.
type view struct {
	findings         []finding.Finding
	head             string
	outdatedAccepted []finding.Finding
	summary          *Summary
	conclusion       Conclusion
	rounds           []Round
	viewed           map[string][]string // a hunk's hash to the paths that it was viewed under
}

func (s Store) newReview(c *change.Change) *Review {
	r := &Review{store: s, change: c, lineage: lineageOf(c), history: new(history), locator: newLocator(c)}
	r.editFinder = newTracer(r.locator, r.lineage)
	r.fingerprint = func() string { return "" }
	if c.Rounds != nil {
		r.fingerprint = sync.OnceValue(c.Rounds.Fingerprint)
	}
	r.view.Store(new(view))
	return r
}

// Open reads the review that belongs to a change. The Review is never nil: when its file cannot be read,
// it is empty, and each write fails with the same error until the file is repaired.
func (s Store) Open(c *change.Change) (*Review, error) {
	r, files := s.newReview(c), s.fileNames()
	resumed, err := r.identify(files)
	if err != nil {
		return r, err
	}
	r.related = r.relatedKeys(files)
	r.seen = r.stat()
	doc, err := r.load()
	if err != nil {
		r.seen = nil
		return r, err
	}
	r.show(doc.document)
	if resumed || doc.moved {
		// Saved now, the findings stay here when their code is rewritten. If that fails, they are shown all the same.
		_ = r.transact(true, func(doc *document) error {
			doc.Head = cmp.Or(doc.Head, c.HeadCommit)
			return nil
		})
	}
	return r, nil
}

// Follow opens the review of a reloaded change. What could be undone still can, if it is the same review.
func (r *Review) Follow(c *change.Change) (*Review, error) {
	next, err := r.store.Open(c)
	if next.key == r.key {
		next.history = r.history
	}
	return next, err
}

// Path names the file that the review is saved in. Neither it nor its folder need exist yet.
func (r *Review) Path() string { return r.store.path(r.key) }

// Refresh picks up what other processes have saved. It costs one stat a file when there is nothing new.
func (r *Review) Refresh() (changed bool, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := r.stat()
	if slices.EqualFunc(now, r.seen, unchanged) {
		return false, nil
	}
	doc, err := r.load()
	if err != nil {
		return false, err
	}
	r.seen = now
	r.show(doc.document)
	return true, nil
}

func (r *Review) stat() (files []os.FileInfo) {
	for _, key := range append([]string{r.key}, r.related...) {
		info, _ := os.Stat(r.store.path(key))
		files = append(files, info)
	}
	return files
}

func unchanged(a, b os.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
}

// Findings lists every finding, in any state, at its present lines, by file and line.
// The caller must not change the slice.
func (r *Review) Findings() []finding.Finding { return r.view.Load().findings }

// Finding returns the finding with the given id.
func (r *Review) Finding(id string) (finding.Finding, bool) {
	for _, f := range r.Findings() {
		if f.ID == id {
			return f, true
		}
	}
	return finding.Finding{}, false
}

// Accepted lists the accepted findings whose code is still there.
func (r *Review) Accepted() []finding.Finding { return r.Shared(false) }

// Shared lists the findings to export or post: the accepted ones and, if asked for, the open ones.
func (r *Review) Shared(open bool) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings()), func(f finding.Finding) bool {
		return f.State != finding.Accepted && (!open || f.State != finding.Open)
	})
}

// OutdatedAccepted lists the findings that were accepted and are now outdated.
func (r *Review) OutdatedAccepted() []finding.Finding { return r.view.Load().outdatedAccepted }

// Summary returns the verdict of the last review by a model, if there was one.
func (r *Review) Summary() (Summary, bool) {
	if summary := r.view.Load().summary; summary != nil {
		return *summary, true
	}
	return Summary{}, false
}

// SetSummary saves the verdict of a review by a model.
func (r *Review) SetSummary(summary Summary) error {
	return r.update(func(doc *document) error { doc.Summary = &summary; return nil })
}

// Head returns the commit that the change stood at when it was last worked on, or "".
func (r *Review) Head() string { return r.view.Load().head }

// work saves an edit that shows that the user, or a reviewer on their behalf, has looked at the change as it is.
func (r *Review) work(edit func(*document) error) error {
	return r.update(func(doc *document) error {
		doc.Base, doc.Head = r.change.BaseCommit, r.change.HeadCommit
		return edit(doc)
	})
}

// update saves an edit. Anchors are renewed on the way, so that slow drift never adds up to a loss.
func (r *Review) update(edit func(*document) error) error { return r.transact(false, edit) }

// transact applies edit to the newest saved state, under the lock, and saves the result.
func (r *Review) transact(restamp bool, edit func(*document) error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	unlock, err := r.store.lock()
	if err != nil {
		return notSaved(err)
	}
	defer unlock()
	doc, err := r.load()
	if err != nil {
		return err
	}
	for i := range doc.Findings {
		r.locator.renew(&doc.Findings[i].Anchor)
	}
	if err := edit(doc.document); err != nil {
		return err
	}
	if err := r.save(doc, restamp); err != nil {
		return err
	}
	r.show(doc.document)
	return nil
}

func (r *Review) show(doc *document) {
	v := &view{head: doc.Head, conclusion: doc.Conclusion, summary: cmp.Or(doc.Summary, doc.relatedSummary), viewed: map[string][]string{}}
	for i := range doc.Findings {
		f := r.present(&doc.Findings[i])
		if f.State == finding.Outdated && doc.Findings[i].Decision == finding.Accepted {
			v.outdatedAccepted = append(v.outdatedAccepted, f)
		}
		v.findings = append(v.findings, f)
	}
	slices.SortStableFunc(v.findings, func(a, b finding.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.ID, b.ID))
	})
	for _, saved := range doc.Rounds {
		v.rounds = append(v.rounds, saved.Round)
	}
	for _, m := range doc.Viewed {
		v.viewed[m.Hunk] = append(v.viewed[m.Hunk], m.Path)
	}
	r.view.Store(v)
}

// present turns a record into a finding on this change.
func (r *Review) present(saved *record) finding.Finding {
	text := saved.text()
	at, found := r.locator.locate(saved.Anchor)
	f := finding.Finding{
		ID: saved.ID, File: at.path, Line: at.line, EndLine: at.end(), Side: saved.Anchor.Side,
		Severity: text.Severity, Title: text.Title, Body: text.Body, Quote: strings.Join(at.lines, "\n"),
		Source: saved.Source, State: saved.state(found), Rule: saved.Rule,
		Unverified: saved.Unverified, Reason: saved.Reason, RunOn: text.RunOn, Mentions: saved.mentions(),
		Since: r.codeSince(saved, at, found),
	}
	r.offer(&f, saved, at, found)
	for _, e := range saved.Evidence {
		if at, found := r.locator.locate(e.Anchor); found {
			f.Evidence = append(f.Evidence, finding.Evidence{File: at.path, Line: at.line, Side: e.Anchor.Side, Note: e.Note})
		}
	}
	return f
}

func (r *record) text() Text {
	if r.Edit != nil {
		return *r.Edit
	}
	return r.Text
}

func (r *record) state(found bool) finding.State {
	switch {
	case r.Dismissed && r.Decision == "":
		return finding.Dismissed
	case !found || r.Withdrawn:
		return finding.Outdated
	}
	return cmp.Or(r.Decision, finding.Open)
}
