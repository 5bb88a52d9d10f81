//go:build unix

// Package testterm runs a program in a pseudo-terminal, and shows what a user would see.
//
// Invariant: the terminal is silent unless it is given a background colour, as the worst real ones are.
package testterm

import (
	"bytes"
	"fmt"
	"image/color"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/term"
)

// patience is how long anything may take on a busy machine. No test waits this long unless it fails.
const patience = 20 * time.Second

// Terminal is a pseudo-terminal with one program in it.
type Terminal struct {
	command     *exec.Cmd
	master, tty *os.File
	modes       term.State
	changed     chan struct{}
	ended       chan struct{}

	mu       sync.Mutex
	emulator *vt.Emulator
	output   bytes.Buffer
}

// Start runs a command. Its standard input is the terminal unless it has one.
// With a background, the terminal answers questions about its colours.
func Start(command *exec.Cmd, width, height int, background color.Color) (*Terminal, error) {
	master, tty, err := pty.Open()
	if err != nil {
		return nil, err
	}
	t := &Terminal{
		command: command, master: master, tty: tty, emulator: vt.NewEmulator(width, height),
		changed: make(chan struct{}, 1), ended: make(chan struct{}),
	}
	modes, err := term.GetState(int(tty.Fd()))
	if err != nil {
		return nil, err
	}
	t.modes = *modes
	if command.Stdin == nil {
		command.Stdin = tty
	}
	command.Stdout, command.Stderr = tty, tty
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1}
	if err := t.Resize(width, height); err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	answers := io.Discard
	if background != nil {
		t.emulator.SetBackgroundColor(background)
		answers = master
	}
	go func() { _, _ = io.Copy(answers, t.emulator) }()
	go func() { _, _ = io.Copy(screen{t}, master) }()
	go func() {
		_ = command.Wait() // Wait gives the status
		close(t.ended)
	}()
	return t, nil
}

type screen struct{ *Terminal }

func (s screen) Write(output []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.output.Write(output)
	select {
	case s.changed <- struct{}{}:
	default:
	}
	return s.emulator.Write(output)
}

// Type sends keys, all at once.
func (t *Terminal) Type(keys string) { _, _ = t.master.WriteString(keys) }

// Resize changes the terminal's size.
func (t *Terminal) Resize(width, height int) error {
	t.Look(func(e *vt.Emulator) { e.Resize(width, height) })
	return pty.Setsize(t.master, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
}

// Look lends the emulator, which stands still meanwhile.
func (t *Terminal) Look(look func(*vt.Emulator)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	look(t.emulator)
}

// Screen returns the text on screen.
func (t *Terminal) Screen() (text string) {
	t.Look(func(e *vt.Emulator) { text = e.String() })
	return text
}

// Output returns every byte that the program has written.
func (t *Terminal) Output() (output string) {
	t.Look(func(*vt.Emulator) { output = t.output.String() })
	return output
}

// Until waits for a condition, which it tests whenever the program has written something.
func (t *Terminal) Until(what string, holds func() bool) error {
	for deadline := time.After(patience); !holds(); {
		select {
		case <-t.changed:
		case <-deadline:
			return fmt.Errorf("waited in vain for %s; the screen shows:\n%s", what, t.Screen())
		}
	}
	return nil
}

// See waits until the screen shows all the texts at once.
func (t *Terminal) See(texts ...string) error {
	return t.Until(fmt.Sprintf("%q", texts), func() bool {
		screen := t.Screen()
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				return false
			}
		}
		return true
	})
}

// Settle waits until the program has written nothing for a while.
func (t *Terminal) Settle(quiet time.Duration) {
	for deadline := time.After(patience); ; {
		select {
		case <-t.changed:
		case <-time.After(quiet):
			return
		case <-deadline:
			return
		}
	}
}

// Restored reports whether the terminal is on its normal screen, with its cursor and its first modes.
func (t *Terminal) Restored() (restored bool) {
	t.Look(func(e *vt.Emulator) { restored = !e.IsAltScreen() && !e.CursorHidden() })
	modes, err := term.GetState(int(t.master.Fd()))
	return restored && err == nil && *modes == t.modes
}

// Signal signals the program.
func (t *Terminal) Signal(signal os.Signal) error { return t.command.Process.Signal(signal) }

// Wait returns the program's exit status once it has ended.
func (t *Terminal) Wait() (int, error) {
	select {
	case <-t.ended:
		return t.command.ProcessState.ExitCode(), nil
	case <-time.After(patience):
		return 0, fmt.Errorf("the program did not end; the screen shows:\n%s", t.Screen())
	}
}

// Close kills the program if it still runs, and closes the terminal.
func (t *Terminal) Close() {
	_ = t.command.Process.Kill()
	<-t.ended
	_ = t.tty.Close()
	_ = t.master.Close()
}
