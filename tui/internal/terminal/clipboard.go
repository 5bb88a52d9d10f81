package terminal

import (
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/atotto/clipboard"
	"github.com/aymanbagabas/go-osc52/v2"
)

// clipboardTimeout is how long a clipboard program may take.
const clipboardTimeout = 2 * time.Second

// Copy puts text on the clipboard by every way that might reach it, since a terminal never says whether
// one did. It may take a moment.
func Copy(ctx context.Context, out io.Writer, text string) {
	sequence := osc52.New(text)
	if os.Getenv("STY") != "" {
		sequence = sequence.Screen()
	}
	_, _ = io.WriteString(out, sequence.String())

	if os.Getenv("TMUX") != "" {
		copyThroughTmux(ctx, text)
	}
	// Over SSH, the machine's own clipboard is not the user's.
	remote := os.Getenv("SSH_TTY") != "" || os.Getenv("SSH_CONNECTION") != ""
	desktop := runtime.GOOS != "linux" || os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY")+os.Getenv("WSL_DISTRO_NAME") != ""
	if !remote && desktop {
		done := make(chan struct{})
		go func() {
			defer close(done)
			_ = clipboard.WriteAll(text) // another way may have worked
		}()
		select {
		case <-done:
		case <-time.After(clipboardTimeout): // such as xclip with a display that does not answer
		}
	}
}

// copyThroughTmux is needed because tmux ignores a program's OSC 52 by default.
// With -w, which came in 3.2, it hands the text on to the outer terminal.
func copyThroughTmux(ctx context.Context, text string) {
	ctx, cancel := context.WithTimeout(ctx, clipboardTimeout)
	defer cancel()
	for _, args := range [][]string{{"load-buffer", "-w", "-"}, {"load-buffer", "-"}} {
		tmux := exec.CommandContext(ctx, "tmux", args...)
		tmux.Stdin = strings.NewReader(text)
		if tmux.Run() == nil {
			return
		}
	}
}
