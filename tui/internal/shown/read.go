package shown

import (
	"context"
	"time"

	"ripple/internal/app"
	"ripple/internal/app/review"
	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
	"ripple/tui/internal/document"
	"ripple/tui/internal/highlight"
	"ripple/tui/internal/jobs"
)

// prepared is a change that is ready to be shown.
type prepared struct {
	session *app.Session
	review  *review.Review
	// saveErr says why findings cannot be saved.
	saveErr error
	files   []*document.File
}

// prepare lists a session's files, and reads them up to the first that has a hunk to show.
func prepare(session *app.Session, before *review.Review) prepared {
	const most = 24
	p := prepared{session: session, files: make([]*document.File, len(session.Change.Files))}
	if before == nil {
		p.review, p.saveErr = session.Findings()
	} else {
		p.review, p.saveErr = before.Follow(session.Change)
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

// content is the result of reading a changed file.
type content struct {
	doc    *document.Doc
	viewed []bool
	err    error
}

func read(file *change.File, store *review.Review) content {
	diff, err := file.Diff()
	if err != nil {
		return content{err: err}
	}
	return content{doc: document.New(diff), viewed: viewedMarks(file, diff, store)}
}

func (r content) into(f *document.File) {
	if !f.Loaded() {
		f.Doc, f.Viewed, f.Err = r.doc, r.viewed, r.err
	}
}

// readAll reads all the files, then looks for moved code.
func (m *Model) readAll() {
	const batch = 40 * time.Millisecond
	files, store := m.files, m.review
	paths, docs := make([]string, len(files)), make([]*document.Doc, len(files))
	for i, f := range files {
		paths[i], docs[i] = f.Path, f.Doc
	}
	m.jobs.Stream(jobs.Reading, func(ctx context.Context, post jobs.Post) {
		for next := 0; next < len(files) && ctx.Err() == nil; {
			contents := map[*document.File]content{}
			for start := time.Now(); next < len(files) && time.Since(start) < batch; next++ {
				if docs[next] == nil {
					contents[files[next]] = read(files[next].File, store)
					docs[next] = contents[files[next]].doc
				}
			}
			post(func() { m.setContents(contents) })
		}
		moves := document.Moves(ctx, paths, docs)
		post(func() {
			for i, f := range files {
				f.Moves = moves[i]
			}
		})
	})
}

func (m *Model) setContents(contents map[*document.File]content) {
	for f, r := range contents {
		r.into(f)
	}
	m.diff.Refresh()
}

// WhenRead runs then once a file has been read. The file does not wait its turn in the job that reads them all.
func (m *Model) WhenRead(f *document.File, job string, then func()) {
	if f.Loaded() {
		then()
		return
	}
	store := m.review
	jobs.Run(m.jobs, job, func(context.Context) (content, error) { return read(f.File, store), nil }, func(r content, _ error) {
		m.setContents(map[*document.File]content{f: r})
		then()
	})
}

// HighlightVisible reads, highlights and outlines the files on screen.
func (m *Model) HighlightVisible() {
	for _, f := range m.diff.Visible() {
		if job := "read " + f.Path; !f.Loaded() && !m.jobs.Running(job) {
			m.WhenRead(f, job, func() {})
		}
		if f.Doc == nil {
			continue
		}
		if f.Doc.Diff.Folded == "" || f == m.diff.Spot().File { // a folded file, such as a lock file, waits for the cursor
			m.Highlight(f, "")
		}
	}
}

// Highlight starts to highlight and outline a file, once. The kind keeps the jobs of different views apart.
func (m *Model) Highlight(f *document.File, kind string) {
	doc, session := f.Doc, m.session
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
			m.loadOutline(session, f, side, "outline "+name)
		}
	}
	f.Coloured, f.Outlined = true, true
}

func (m *Model) loadOutline(session *app.Session, f *document.File, side change.Side, job string) {
	path := f.PathOn(side)
	jobs.Run(m.jobs, job, func(context.Context) ([]symbol.Symbol, error) {
		symbols, _ := session.Analysis().Side(side).Outline(path)
		return symbols, nil
	}, func(symbols []symbol.Symbol, _ error) { *f.Outline.On(side) = symbols })
}
