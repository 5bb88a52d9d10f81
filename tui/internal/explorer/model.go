// Package explorer is the root model. It lays the panes out, routes keys and intents, and starts the jobs
// that feed the panes; each of its other files drives one concern.
//
// Invariant: Update and View never read the disk, the graph or the network. Whatever might be slow is a
// job, which captures what it needs before it starts and posts its result back.
package explorer

import (
	"context"
	"io"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/internal/app"
	"ripple/internal/app/config"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/themes"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/diffpane"
	"ripple/tui/internal/document"
	"ripple/tui/internal/filepane"
	"ripple/tui/internal/impactpane"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/keymap"
	"ripple/tui/internal/pager"
	"ripple/tui/internal/terminal"
	"ripple/tui/internal/ui"
)

// Options is what the explorer needs besides the change.
type Options struct {
	Settings *config.Config
	// Depth is how many levels of callers show before any is expanded.
	Depth int
	// Arguments is the target as it was typed, for the commands that the explorer names.
	Arguments string
	// Coverage, if it is not nil, marks in a report the added lines that no test ran.
	Coverage func(report *impact.Report, head change.Snapshot) error

	Width, Height int
	Colors        themes.Depth
	Dark          bool
	// Terminal takes what is sent beside the frames: the clipboard's text and the question about colours.
	Terminal io.Writer
	// Painted, if it is not nil, is closed once the first frame is out. No job competes with that frame.
	Painted <-chan struct{}
	// Watch reloads the change when its files change.
	Watch bool
}

// pane is what takes the keys that move, and the mouse.
type pane interface {
	Resize(width, height int)
	View(focused bool) []ui.Line
	Move(delta int)
	Page(rows int)
	Scroll(rows int)
	Sideways(delta int) intent.Intent
	Open() intent.Intent
	Click(x, y int) (open bool)
}

// dialog is what takes every key while it is open.
type dialog interface {
	Key(tea.KeyMsg) intent.Intent
	Place(screen ui.Rect) (ui.Rect, []ui.Line)
}

// Model is the explorer.
type Model struct {
	options Options
	jobs    *jobs.Runner
	keys    *keymap.Map[*Model]

	diff   *diffpane.Model
	files  *filepane.Model
	impact *impactpane.Model
	page   *pager.Model
	dialog dialog
	focus  chrome.Pane
	zoom   bool
	layout chrome.Layout

	change   shown
	remarks  remarks
	graph    graphState
	trail    trail
	reviewer reviewer
	look     look
	// drafts holds what was typed into each box, by the box's subject.
	drafts map[string]*draft

	notice  chrome.Notice
	spinner spinner
	replies terminal.Replies
	// commands are what the current Update hands back to Bubble Tea.
	commands []tea.Cmd
}

// New returns an explorer with its cursor on the first hunk. It reads only the files up to that hunk.
func New(ctx context.Context, session *app.Session, options Options) (*Model, error) {
	m := &Model{options: options, jobs: jobs.New(ctx, options.Painted), files: filepane.New(), impact: impactpane.New()}
	if err := m.configure(); err != nil {
		return nil, err
	}
	m.diff = diffpane.New(nil, m.keys.Key)
	m.diff.CardHints = m.cardHints
	m.diff.SetLayout(document.Layout{Split: options.Settings.Split})
	if options.Settings.Wrap {
		m.diff.ToggleWrap()
	}
	m.trail.view = m.diff
	m.arrange()
	m.open(prepare(session, nil))
	m.arrange()
	return m, nil
}

type jobsReady struct{}

// Init starts the work that fills the screen in.
func (m *Model) Init() tea.Cmd {
	if m.look.automatic {
		m.replies.Ask(m.options.Terminal)
	}
	m.takeMouse()
	m.sync()
	return tea.Batch(m.awaitJobs, m.takeCommands(), pollStore())
}

func (m *Model) awaitJobs() tea.Msg {
	<-m.jobs.Ready()
	return jobsReady{}
}

// Update implements [tea.Model].
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		keys, pause := m.replies.Sift(msg, m.heardBackground)
		for _, key := range keys {
			m.key(key)
		}
		m.send(pause)
	case terminal.Pause:
		for _, key := range m.replies.Release(msg) {
			m.key(key)
		}
	case tea.MouseMsg:
		m.mouse(msg)
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 { // a terminal that was never given a size reports none
			m.options.Width, m.options.Height = msg.Width, msg.Height
		}
	case jobsReady:
		m.jobs.Apply()
		m.send(m.awaitJobs)
	case spin:
		m.spinner.frame, m.spinner.due = m.spinner.frame+1, false
	case storePoll:
		m.refreshRemarks()
		m.send(pollStore())
	case tea.ResumeMsg:
		m.resume(nil)
	case editorClosed:
		m.resume(msg.err)
	}
	m.sync()
	return m, m.takeCommands()
}

// sync brings everything that follows the cursor up to date.
func (m *Model) sync() {
	m.followCursor()
	m.followSelection()
	m.arrange()
	m.enrichVisible()
	if m.busy() != "" && !m.spinner.due {
		m.spinner.due = true
		m.send(tea.Tick(100*time.Millisecond, func(time.Time) tea.Msg { return spin{} }))
	}
}

type spin struct{}

type spinner struct {
	frame int
	due   bool
}

func (m *Model) send(command tea.Cmd) { m.commands = append(m.commands, command) }

func (m *Model) takeCommands() tea.Cmd {
	commands := m.commands
	m.commands = nil
	return tea.Batch(commands...)
}

// obey does what a pane asks.
func (m *Model) obey(asked intent.Intent) {
	switch asked := asked.(type) {
	case intent.Show:
		m.visit(asked)
	case intent.Reveal:
		m.toDiff()
		m.diff.ToFile(asked.File)
	case intent.Callers:
		m.fetchCallers(asked)
	case intent.Do:
		asked()
	case intent.Close:
		if m.dialog == nil {
			m.page = nil
		}
		if m.dialog = nil; asked.Then != nil {
			asked.Then()
		}
	}
}

// active returns the pane that has the keys.
func (m *Model) active() pane {
	if m.page != nil {
		return m.page
	}
	return m.pane(m.focus)
}

func (m *Model) pane(which chrome.Pane) pane {
	return [...]pane{chrome.Code: m.trail.view, chrome.Impact: m.impact, chrome.Files: m.files}[which]
}

// say shows a message until the next key.
func (m *Model) say(text string) { m.notice = chrome.Notice{Text: text} }

// failed shows an error, if there is one, and reports whether there was.
func (m *Model) failed(err error) bool {
	if err != nil {
		m.notice = chrome.Notice{Text: err.Error(), Style: ui.Warning}
	}
	return err != nil
}
