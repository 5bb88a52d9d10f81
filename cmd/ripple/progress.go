package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// quietFor is how long work may take before it is worth a word.
const quietFor = 500 * time.Millisecond

// progress keeps one line on standard error up to date while work is slow, if that is a terminal.
type progress struct {
	done, total atomic.Int64
	// stop wipes the line. Calling it again does nothing.
	stop func()
}

// showProgress starts the line, which lasts until it is stopped or the command prints anything.
func showProgress(cmd *cobra.Command, doing string) *progress {
	p := &progress{stop: func() {}}
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return p
	}
	stopping := make(chan struct{})
	var drawer sync.WaitGroup
	drawer.Go(func() { p.draw(doing, stopping) })
	p.stop = sync.OnceFunc(func() {
		close(stopping)
		drawer.Wait()
	})
	cmd.SetOut(afterProgress{p, cmd.OutOrStdout()})
	cmd.SetErr(afterProgress{p, cmd.ErrOrStderr()})
	return p
}

type afterProgress struct {
	progress *progress
	out      io.Writer
}

func (w afterProgress) Write(output []byte) (int, error) {
	w.progress.stop()
	return w.out.Write(output)
}

func (p *progress) count(done, total int) {
	p.done.Store(int64(done))
	p.total.Store(int64(total))
}

func (p *progress) draw(doing string, stopping <-chan struct{}) {
	const wipe = "\r\x1b[K"
	start, drawn := time.Now(), false
	for wait := quietFor; ; wait = 100 * time.Millisecond {
		select {
		case <-stopping:
			if drawn {
				fmt.Fprint(os.Stderr, wipe)
			}
			return
		case <-time.After(wait):
		}
		state := fmt.Sprintf("%.1f s", time.Since(start).Seconds())
		if total := p.total.Load(); total > 0 {
			state = fmt.Sprintf("%d of %d files, %s", p.done.Load(), total, state)
		}
		fmt.Fprintf(os.Stderr, "%s%s: %s", wipe, doing, state)
		drawn = true
	}
}
