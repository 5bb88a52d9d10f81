// Package quietterm keeps Bubble Tea from questioning the terminal before main runs.
//
// Bubble Tea's init asks the terminal for its background colour, and waits five seconds if it is silent.
// It asks nothing of a dumb terminal, so this package's init makes the terminal look dumb until [Restore].
//
// Invariant: it imports only syscall. Go initialises a package as soon as its imports are ready, so this
// one runs before any package that needs os.
package quietterm

import "syscall"

var (
	term  string
	isSet bool
)

func init() {
	term, isSet = syscall.Getenv("TERM")
	_ = syscall.Setenv("TERM", "dumb") // if this fails, start-up is only slower
}

// Restore puts TERM back. Call it before anything reads the environment.
func Restore() {
	if isSet {
		_ = syscall.Setenv("TERM", term)
	} else {
		_ = syscall.Unsetenv("TERM")
	}
}
