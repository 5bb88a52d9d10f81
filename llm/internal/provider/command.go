package provider

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"ripple/llm/internal/chat"
)

const maxOutput = 4 << 20

// command pipes the prompt to a program and takes what it prints as the reply. It offers no tools.
type command struct {
	line    string
	silence time.Duration
	// answered is true once the program has succeeded. Until then, failures holds the causes that it has failed with.
	answered atomic.Bool
	failures sync.Map
}

// Send implements [chat.Model].
func (c *command) Send(ctx context.Context, request chat.Request, onText func(string)) (chat.Reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.silence, func() { cancel(silent("the model's command", c.silence)) })
	defer watchdog.Stop()
	deadline := time.AfterFunc(silencesPerReply*c.silence, func() { cancel(overdue("the model's command", c.silence)) })
	defer deadline.Stop()

	// An agent loads hooks and settings from the folder that it starts in, and the change under review may have written those.
	empty, err := os.MkdirTemp("", "ripple-model-")
	if err != nil {
		return chat.Reply{}, &chat.Fault{Kind: chat.Fatal, Cause: fmt.Sprintf("the model's command needs an empty folder (%v)", err), Remedy: "check TMPDIR"}
	}
	defer os.RemoveAll(empty) //nolint:errcheck // the system clears what is left

	var (
		stdout strings.Builder
		stderr string // its end, where an error would be
	)
	cmd := c.program(ctx)
	cmd.Dir = empty
	cmd.Stdin, cmd.WaitDelay = strings.NewReader(transcript(request)), time.Second
	cmd.Stdout = writer(func(piece string) {
		watchdog.Reset(c.silence)
		if stdout.Len() > maxOutput {
			cancel(Target{}.stopped("length"))
			return
		}
		stdout.WriteString(piece)
		onText(piece)
	})
	cmd.Stderr = writer(func(piece string) {
		watchdog.Reset(c.silence) // `codex exec` shows its progress only here
		stderr += piece
		stderr = stderr[max(len(stderr)-maxErrorBody, 0):]
	})
	if err := cmd.Run(); ctx.Err() != nil {
		return chat.Reply{}, context.Cause(ctx)
	} else if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return chat.Reply{}, c.fault(err, stdout.String(), stderr)
	}
	c.answered.Store(true)
	return chat.Reply{Message: chat.Message{Role: chat.Assistant, Text: stdout.String()}}, nil
}

// program runs the line through the shell, unless all of it is a file's path, spaces and all.
func (c *command) program(ctx context.Context) *exec.Cmd {
	line := c.line
	if info, err := os.Stat(line); err == nil && info.Mode().IsRegular() && strings.Contains(line, " ") {
		line = `"` + line + `"`
	}
	if dir, err := os.Getwd(); err == nil {
		line = withAbsolutePaths(line, dir)
	}
	return shell(ctx, line)
}

// loggedOut matches an agent that wants a login, as in "Invalid API key · Please run /login" or "Please set an Auth method".
var loggedOut = regexp.MustCompile(`(?i)\blog ?in\b|logged in|sign in|unauthori[sz]ed|authenticat|auth method|api.key`)

// fault does not repeat the command line, which may hold a key.
func (c *command) fault(err error, stdout, stderr string) error {
	const cannotRun, notFound = 126, 127 // the shell's statuses
	fault := &chat.Fault{Kind: chat.Dropped, Cause: fmt.Sprintf("the model's command failed (%v)", err), Remedy: "check the command in RIPPLE_MODEL"}
	// `claude -p` prints its error on stdout.
	said := strings.Trim(lastLine(stdout)+"; "+lastLine(stderr), "; ")
	if said != "" {
		fault.Cause += ": " + said
	}
	exit, started := errors.AsType[*exec.ExitError](err)
	_, repeated := c.failures.LoadOrStore(fault.Cause, true)
	switch {
	case !started || exit.ExitCode() == cannotRun || exit.ExitCode() == notFound:
		fault.Kind = chat.Fatal
	case c.answered.Load():
	case loggedOut.MatchString(said):
		fault.Kind, fault.Remedy = chat.Fatal, "run the program by itself, and log in"
	case repeated:
		fault.Kind = chat.Fatal
	}
	return fault
}

func lastLine(output string) string {
	output = strings.TrimSpace(output)
	return Target{}.tidy(output[strings.LastIndexByte(output, '\n')+1:])
}

func transcript(request chat.Request) string {
	parts := []string{request.System}
	for _, m := range request.Messages {
		if m.Role == chat.Assistant {
			parts = append(parts, "Your reply was:")
		}
		parts = append(parts, m.Text)
	}
	return strings.Join(parts, "\n\n") + "\n"
}

type writer func(string)

func (w writer) Write(p []byte) (int, error) {
	w(string(p))
	return len(p), nil
}
