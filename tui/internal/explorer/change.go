package explorer

import (
	"context"
	"slices"
	"strings"
	"time"

	"ripple/internal/app"
	"ripple/internal/app/review"
	"ripple/internal/data/change"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/document"
	"ripple/tui/internal/highlight"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/ui"
)

// shown is the change on screen.
type shown struct {
	session *app.Session
	// files is sorted by path. The panes show them filtered, and in order.
	files  []*document.File
	byPath map[string]*document.File
	filter string
	order  order

	// whole is the session of the whole change, even while one commit shows. Commit counts from 1.
	whole   *app.Session
	commits []change.Commit
	commit  int
	// opening is the commit that is being loaded.
	opening int

	// stale is true when files changed on disk after the running reload had begun.
	stale bool
}

// prepared is a change that is ready to be shown.
type prepared struct {
	session *app.Session
	review  *review.Review
	// fault says why findings cannot be saved.
	fault error
	files []*document.File
}

// prepare lists a session's files, and reads them up to the first that has a hunk to show.
func prepare(session *app.Session, before *review.Review) prepared {
	const most = 24
	p := prepared{session: session, files: make([]*document.File, len(session.Change.Files))}
	if before == nil {
		p.review, p.fault = session.Findings()
	} else {
		p.review, p.fault = before.Follow(session.Change)
	}
	found := false
	for i, file := range session.Change.Files {
		p.files[i] = &document.File{File: file}
		if !found && i < most {
			r := read(file, p.review)
			r.into(p.files[i])
			found = r.doc != nil && len(r.doc.Hunks) > 0 && r.doc.Diff.Folded == "" && !p.files[i].AllViewed()
		}
	}
	return p
}

// reading is what a job learns by reading a changed file.
type reading struct {
	doc    *document.Doc
	viewed []bool
	err    error
}

func read(file *change.File, marks *review.Review) reading {
	diff, err := file.Diff()
	if err != nil {
		return reading{err: err}
	}
	return reading{doc: document.New(diff), viewed: viewedMarks(file, diff, marks)}
}

func viewedMarks(file *change.File, diff *change.Diff, marks *review.Review) []bool {
	if len(diff.Hunks) == 0 {
		return []bool{marks.Viewed(file, nil)}
	}
	viewed := make([]bool, len(diff.Hunks))
	for i := range diff.Hunks {
		viewed[i] = marks.Viewed(file, &diff.Hunks[i])
	}
	return viewed
}

func (r reading) into(f *document.File) {
	if !f.Loaded() {
		f.Doc, f.Viewed, f.Err = r.doc, r.viewed, r.err
	}
}

// open shows another change, from its first hunk.
func (m *Model) open(p prepared) {
	m.jobs.Cancel(jobReload)
	m.graph.checked, m.graph.key = checked{}, ""
	m.adopt(p)
	m.trail.restart(m.diff)
	m.focus = chrome.Code
	m.diff.ToStart()
	if m.change.commit == 0 {
		m.watch()
		m.fetchRequest()
	}
	notes := append(slices.Clone(p.session.Change.Notes), m.options.Settings.Warnings...)
	m.notice = chrome.Notice{Text: strings.Join(notes, " "), Style: ui.Muted, Brief: true}
	m.failed(p.fault)
	if p.session.Change.Provisional {
		m.reload()
	}
}

// adopt puts a change in the panes, which keep their places, and starts to fill it in.
func (m *Model) adopt(p prepared) {
	c := &m.change
	c.session, c.files, c.byPath = p.session, p.files, make(map[string]*document.File, len(p.files))
	if c.commit == 0 {
		c.whole = p.session
	}
	for _, f := range p.files {
		c.byPath[f.Path] = f
	}
	m.remarks.review = p.review
	m.forgetGraph()
	m.listFiles()
	m.fill()
	m.showRemarks(nil)
	if c.commit == 0 && !p.session.Change.Live {
		m.listCommits()
	}
}

// fill reads all the files, then looks for moved code.
func (m *Model) fill() {
	const batch = 40 * time.Millisecond
	files, marks := m.change.files, m.remarks.review
	paths, docs := make([]string, len(files)), make([]*document.Doc, len(files))
	for i, f := range files {
		paths[i], docs[i] = f.Path, f.Doc
	}
	m.jobs.Stream(jobFill, func(ctx context.Context, post jobs.Post) {
		for next := 0; next < len(files) && ctx.Err() == nil; {
			readings := map[*document.File]reading{}
			for start := time.Now(); next < len(files) && time.Since(start) < batch; next++ {
				if docs[next] == nil {
					readings[files[next]] = read(files[next].File, marks)
					docs[next] = readings[files[next]].doc
				}
			}
			post(func() { m.took(readings) })
		}
		moves := document.Moves(ctx, paths, docs)
		post(func() {
			for i, f := range files {
				f.Moves = moves[i]
			}
		})
	})
}

func (m *Model) took(readings map[*document.File]reading) {
	for f, r := range readings {
		r.into(f)
	}
	m.diff.Refresh()
}

// whenRead runs then once a file has been read, which it has done before all others.
func (m *Model) whenRead(f *document.File, job string, then func()) {
	if f.Loaded() {
		then()
		return
	}
	marks := m.remarks.review
	jobs.Run(m.jobs, job, func(context.Context) (reading, error) { return read(f.File, marks), nil }, func(r reading, _ error) {
		m.took(map[*document.File]reading{f: r})
		then()
	})
}

// enrichVisible reads, colours and outlines the files on screen.
func (m *Model) enrichVisible() {
	for _, f := range m.diff.Visible() {
		if job := "read " + f.Path; !f.Loaded() && !m.jobs.Running(job) {
			m.whenRead(f, job, func() {})
		}
		if f.Doc != nil && (f.Doc.Diff.Folded == "" || f == m.diff.Spot().File) {
			m.enrich(f, "")
		}
	}
}

// enrich starts to colour and outline a file, once. The kind keeps the jobs of different views apart.
func (m *Model) enrich(f *document.File, kind string) {
	doc, session := f.Doc, m.change.session
	for _, side := range [...]change.Side{change.New, change.Old} {
		lines, path := *doc.Lines.On(side), f.PathOn(side)
		name := kind + string(side) + " " + path
		if len(lines) > 0 && !f.Coloured {
			m.jobs.Stream("colour "+name, func(ctx context.Context, post jobs.Post) {
				highlight.File(ctx, path, lines, func(tokens [][]highlight.Token) {
					post(func() { *f.Tokens.On(side) = tokens })
				})
			})
		}
		if len(lines) > 0 && !f.Outlined {
			m.outline(session, f, side, "outline "+name)
		}
	}
	f.Coloured, f.Outlined = true, true
}

// order is how the files are sorted.
type order int

const (
	byPath order = iota
	byRisk
	byReading
	orders // their number
)

func (o order) String() string { return [...]string{"", "by risk", "reading order"}[o] }

// listFiles hands the files to the panes, filtered and in order.
func (m *Model) listFiles() {
	c := &m.change
	files := slices.Clone(c.files)
	for _, word := range strings.Fields(strings.ToLower(c.filter)) {
		word, exclude := strings.CutPrefix(word, "!")
		files = slices.DeleteFunc(files, func(f *document.File) bool { return word != "" && pathMatches(f.Path, word) == exclude })
	}
	switch {
	case c.order == byRisk:
		slices.SortStableFunc(files, func(a, b *document.File) int { return b.Risk - a.Risk })
	case c.order == byReading && m.graph.report != nil:
		rank := map[string]int{}
		for i, path := range m.graph.report.ReadingOrder {
			rank[path] = i - len(c.files) // a file that the order lacks comes last
		}
		slices.SortStableFunc(files, func(a, b *document.File) int { return rank[a.Path] - rank[b.Path] })
	}
	m.diff.SetFiles(files)
	m.files.SetFiles(files, c.order.String(), c.filter)
}

// pathMatches reports whether a path holds a word's parts in order, where "*" parts the word.
func pathMatches(path, word string) bool {
	rest := strings.ToLower(path)
	for part := range strings.SplitSeq(word, "*") {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			return false
		}
	}
	return true
}

func (m *Model) filterFiles(filter string) {
	before := m.diff.Spot().File
	m.change.filter = filter
	m.listFiles()
	m.hangCards()
	if m.diff.Spot().File != before {
		m.diff.ToStart()
	}
	m.followFile()
}

func (m *Model) cycleOrder() {
	c := &m.change
	c.order = (c.order + 1) % orders
	m.listFiles()
	m.toDiff()
	m.diff.ToStart()
	text := [...]string{"Files are in the order of their paths.", "The riskiest files come first.", "Definitions come before the files that use them."}[c.order]
	if m.graph.report == nil && c.order != byPath {
		text += " They will be sorted once the checks have run."
	}
	m.say(text)
}
