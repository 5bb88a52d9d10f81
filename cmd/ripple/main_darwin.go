package main

import "os"

// After `cd SRC` into src, PWD keeps the case that was typed, and os.Getwd trusts it. No path in git starts with SRC.
func init() { _ = os.Unsetenv("PWD") }
