package main

import (
	"os"

	"golang.org/x/sys/windows"
)

func init() {
	// Windows looks for a program in the current folder first, where the change under review could have put a git.bat.
	_ = os.Setenv("NoDefaultCurrentDirectoryInExePath", "1")

	// The older console prints escape sequences as text until it is told otherwise.
	for _, console := range []windows.Handle{windows.Stdout, windows.Stderr} {
		var mode uint32
		if windows.GetConsoleMode(console, &mode) == nil {
			_ = windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
		}
	}
}
