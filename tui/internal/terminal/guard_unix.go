//go:build unix

package terminal

import (
	"os"
	"os/exec"
	"runtime/debug"
	"syscall"
)

// guardScript waits for the program to end. Unless it is told "done", it leaves the alternate screen,
// turns the mouse off and the cursor on, puts the terminal's modes back, and prints the crash's report.
// Its input is the terminal; the report comes on descriptor 3.
const guardScript = `trap '' INT QUIT TSTP TTOU
modes=$(stty -g) || exit
echo >&4; exec 4>&-
read -r first <&3
[ "$first" = done ] && exit
stty "$modes"
rest=$(cat <&3)
printf '\033[?1002l\033[?1006l\033[?2004l\033[0m\033[?1049l\033[?25h'
[ -z "$first" ] || printf '%s\n%s\n' "$first" "$rest"`

// Guard starts a small process that restores the terminal if this one dies without doing so, as after a
// panic on any goroutine, a fault in C code or a kill. Call it before the terminal is changed, and call
// release once the terminal is restored. Where it cannot start, there is no guard.
func Guard(tty *os.File) (release func()) {
	report, reporter, err := os.Pipe()
	if err != nil {
		return func() {}
	}
	defer report.Close() //nolint:errcheck // the guard has its own copy
	ready, readier, err := os.Pipe()
	if err != nil {
		return func() { _ = reporter.Close() }
	}
	defer ready.Close() //nolint:errcheck // only read

	guard := exec.Command("/bin/sh", "-c", guardScript)
	guard.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	guard.Stdin, guard.Stdout, guard.ExtraFiles = tty, tty, []*os.File{report, readier}
	guard.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // so that no signal to this job reaches it
	err = guard.Start()
	_ = readier.Close()
	if err != nil {
		return func() { _ = reporter.Close() }
	}
	_, _ = ready.Read(make([]byte, 1))
	_ = debug.SetCrashOutput(reporter, debug.CrashOptions{})
	return func() {
		_ = debug.SetCrashOutput(nil, debug.CrashOptions{})
		_, _ = reporter.WriteString("done\n")
		_ = reporter.Close()
		_ = guard.Wait()
	}
}
