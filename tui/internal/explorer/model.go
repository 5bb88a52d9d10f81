// Package explorer is the root model. It lays out the panes, and routes keys, the mouse and intents to the
// parts that own the state.
//
// Invariant: Update and View never read the disk, the graph or the network. Whatever might be slow is a
// job, which captures what it needs before it starts and posts its result back.
package explorer

import (
	"context"
	"errors"
	"io"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ripple/internal/app"
	"ripple/internal/app/config"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/themes"
	"ripple/tui/internal/analysis"
	"ripple/tui/internal/chapters"
	"ripple/tui/internal/chrome"
	"ripple/tui/internal/diffpane"
	"ripple/tui/internal/document"
	"ripple/tui/internal/drafts"
	"ripple/tui/internal/filepane"
	"ripple/tui/internal/findings"
	"ripple/tui/internal/impactpane"
	"ripple/tui/internal/intent"
	"ripple/tui/internal/jobs"
	"ripple/tui/internal/keymap"
	"ripple/tui/internal/lookup"
	"ripple/tui/internal/reviewer"
	"ripple/tui/internal/screen"
	"ripple/tui/internal/share"
	"ripple/tui/internal/shown"
	"ripple/tui/internal/sizes"
	"ripple/tui/internal/terminal"
	"ripple/tui/internal/theme"
	"ripple/tui/internal/trail"
	"ripple/tui/internal/ui"
)

// Options is what the explorer needs besides the change.
type Options struct {
	Settings *config.Config
	// Depth is how many levels of callers show before any is expanded.
	Depth int
	// With lists the other repositories in which to find callers and breaks.
	With []app.Other
	// Arguments is the target as it was typed, for the commands that the explorer names.
	Arguments string
	// Coverage, if it is not nil, marks in a report the added lines that no test ran.
	Coverage func(report *impact.Report, head change.Snapshot) error

	// LayoutFile remembers which panes are hidden and how large they are, unless it is "".
	LayoutFile string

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

// pane takes the keys that move, and the mouse.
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

// Model is the explorer.
type Model struct {
	options Options
	jobs    *jobs.Runner
	keys    *keymap.Map[*Model]

	diff       *diffpane.Model
	filePane   *filepane.Model
	impactPane *impactpane.Model

	// The parts. Each uses only those listed before it, and reaches the later ones by sending an intent.
	screen   *screen.Model
	theme    *theme.Model
	drafts   *drafts.Model
	change   *shown.Model
	trail    *trail.Model
	sizes    *sizes.Model
	lookup   *lookup.Model
	findings *findings.Model
	chapters *chapters.Model
	analysis *analysis.Model
	reviewer *reviewer.Model
	share    *share.Model

	zoom    bool
	layout  chrome.Layout
	spinner spinner
	replies terminal.Replies
	// commands are what the current Update hands back to Bubble Tea.
	commands []tea.Cmd
}

// New returns an explorer with its cursor on the first hunk. It reads only the files up to that hunk.
func New(ctx context.Context, session *app.Session, options Options) (*Model, error) {
	settings := options.Settings
	keys, err := keymap.New(actions(), settings.Keys)
	if problem, ok := errors.AsType[*keymap.Error](err); ok {
		return nil, settings.Errorf("keys."+problem.Action, "%w", err)
	}
	m := &Model{
		options: options, jobs: jobs.New(ctx, options.Painted), keys: keys,
		diff: diffpane.New(nil, keys.Key), filePane: filepane.New(), impactPane: impactpane.New(),
	}
	m.diff.CardHints = m.cardHints
	m.diff.SetLayout(document.Layout{Split: settings.Split})
	if settings.Wrap {
		m.diff.SetWrap(diffpane.WrapAll)
	}

	m.screen = screen.New(m.jobs, keys.Key, m.route)
	if m.theme, err = theme.New(m.screen, settings, options.Colors, options.Dark); err != nil {
		return nil, err
	}
	m.drafts = drafts.New(m.screen)
	m.change = shown.New(m.screen, m.diff, m.filePane, shown.Options{Watch: options.Watch, Warnings: settings.Warnings, Arguments: options.Arguments})
	m.trail = trail.New(m.screen, m.change, m.diff)
	m.sizes = sizes.New(m.screen, m.trail, options.LayoutFile)
	m.lookup = lookup.New(m.screen, m.change, m.trail, m.diff)
	m.findings = findings.New(m.screen, m.change, m.trail, m.drafts, m.diff, m.filePane)
	m.analysis = analysis.New(m.screen, m.change, m.trail, m.findings, m.diff, m.impactPane, analysis.Options{Depth: options.Depth, With: options.With, Coverage: options.Coverage})
	m.reviewer = reviewer.New(m.screen, m.change, m.trail, m.findings, m.drafts, m.diff, settings)
	m.chapters = chapters.New(m.screen, m.change, m.trail, m.findings, m.analysis, m.diff)
	m.share = share.New(m.screen, m.change, m.trail, m.findings, m.drafts, options.Terminal)

	m.arrange()
	m.change.Start(session)
	m.screen.Failed(m.sizes.Problem())
	m.arrange()
	return m, nil
}

type jobsReady struct{}

// Init starts the work that fills the screen in.
func (m *Model) Init() tea.Cmd {
	if m.theme.Automatic() {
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
		m.sizes.SetByMouse(false)
		keys, pause := m.replies.Filter(msg, m.theme.SetBackground)
		for _, key := range keys {
			m.key(key)
		}
		m.send(pause)
	case terminal.Pause:
		for _, key := range m.replies.Release(msg) {
			m.key(key)
		}
	case tea.MouseMsg:
		m.sizes.SetByMouse(true)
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
		m.findings.Poll()
		m.send(pollStore())
	case tea.ResumeMsg:
		m.resume(nil)
	case drafts.Composed:
		m.resume(nil)
		m.drafts.TakeComposed(msg)
	case share.EditorClosed:
		m.resume(msg.Err)
	}
	m.sync()
	return m, m.takeCommands()
}

// sync brings everything that follows the cursor up to date.
func (m *Model) sync() {
	m.trail.Follow()
	m.analysis.FollowCursor()
	m.trail.FollowSelection(m.impactPane.Selected())
	m.arrange()
	m.change.HighlightVisible()
	if m.jobs.Busy() != "" && !m.spinner.due {
		m.spinner.due = true
		m.send(tea.Tick(100*time.Millisecond, func(time.Time) tea.Msg { return spin{} }))
	}
}

// resume restores the screen after the shell or the editor had the terminal.
func (m *Model) resume(err error) {
	m.takeMouse() // Bubble Tea does not turn it back on
	m.screen.Failed(err)
	if m.change.Session().Change.Live {
		m.change.Reload()
	}
}

type storePoll struct{}

func pollStore() tea.Cmd {
	return tea.Tick(time.Second, func(time.Time) tea.Msg { return storePoll{} })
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

// ExitMessage waits for the last writes, and returns what to print once the screen is gone.
func (m *Model) ExitMessage() string { return m.share.ExitMessage() }
