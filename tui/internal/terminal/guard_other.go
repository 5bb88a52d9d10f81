//go:build !unix

package terminal

import "os"

// Guard does nothing on this system, where the shell resets the console's modes itself.
func Guard(*os.File) (release func()) { return func() {} }
