package terminal

import (
	"os"
	"sync"
	"time"
)

// Output is the terminal as Bubble Tea writes to it.
type Output struct {
	*os.File
	// Painted is closed once a frame has been written, or should have been.
	Painted <-chan struct{}
	painted func()
}

// NewOutput watches what is written to a terminal.
func NewOutput(tty *os.File) *Output {
	painted := make(chan struct{})
	o := &Output{tty, painted, sync.OnceFunc(func() { close(painted) })}
	time.AfterFunc(250*time.Millisecond, o.painted) // a tiny screen's frame passes for a change of mode
	return o
}

// Write implements [io.Writer].
func (o *Output) Write(output []byte) (int, error) {
	const longestMode = 32
	if len(output) > longestMode {
		defer o.painted()
	}
	return o.File.Write(output)
}
