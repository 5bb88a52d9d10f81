package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"ripple/internal/app"
	"ripple/internal/app/config"
	"ripple/internal/data/change"
	"ripple/internal/data/text"
	"ripple/llm"
)

// modelFlags are the flags that override a setting of the same name.
var modelFlags = [...]struct{ name, help string }{
	{"model", "review with `PROVIDER/NAME` (openai, anthropic, gemini, openrouter, azure, ollama or command)"},
	{"base-url", "the `URL` of the model's server"},
	{"context", "send the hunks with the context `MODE`: diff, graph, rag or graph+rag (default graph)"},
	{"budget", "send at most `TOKENS` in each request (default 6000)"},
	{"timeout", "give up on a model that is silent for `SECONDS` (default 120)"},
}

func addModelFlags(cmd *cobra.Command) {
	for _, flag := range modelFlags {
		cmd.Flags().String(flag.name, "", flag.help)
	}
}

// loadSettings reads the settings of a session, or only the user's for nil, applies any model flags and prints the warnings.
func loadSettings(cmd *cobra.Command, session *app.Session) (*config.Config, error) {
	settings, err := readSettings(cmd, session)
	if err != nil {
		return nil, err
	}
	for _, warning := range settings.Warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), text.Line(warning))
	}
	return settings, nil
}

// readSettings is like loadSettings, but prints nothing.
func readSettings(cmd *cobra.Command, session *app.Session) (*config.Config, error) {
	root, base := "", change.Snapshot(nil)
	if session != nil {
		root, base = session.Repo.Root(), session.Change.TrustedBase()
	}
	settings, err := config.Load(root, base)
	for _, known := range modelFlags {
		if flag := cmd.Flags().Lookup(known.name); err == nil && flag != nil && flag.Changed {
			err = settings.Set(known.name, flag.Value.String(), "--"+known.name)
		}
	}
	return settings, err
}

// jobFlags are the flags that `context` and `review` share.
type jobFlags struct {
	target *targetFlags
	hunk   string
}

func addJobFlags(cmd *cobra.Command) *jobFlags {
	flags := &jobFlags{target: addTargetFlags(cmd)}
	cmd.Flags().StringVar(&flags.hunk, "hunk", "", "only the hunk at `FILE:LINE`, or all those of FILE")
	addModelFlags(cmd)
	return flags
}

// open loads the change and the settings, and returns the job that the flags describe. Its events go to stderr.
func (f *jobFlags) open(cmd *cobra.Command, args []string) (*app.Session, *config.Config, llm.Job, error) {
	job := llm.Job{OnEvent: func(event llm.Event) { printEvent(cmd, event) }}
	session, err := f.target.open(cmd, args)
	if err != nil {
		return nil, nil, job, err
	}
	settings, err := loadSettings(cmd, session)
	if err == nil && cmd.Flags().Changed("hunk") {
		job.File, job.Hunk, err = session.FindHunk(directory(cmd), f.hunk)
	}
	return session, settings, job, err
}

// printEvent reports warnings always, and the steps of the work only to someone who is watching.
func printEvent(cmd *cobra.Command, event llm.Event) {
	line := text.Line(event.Text)
	switch {
	case event.Kind == llm.Warning:
	case !term.IsTerminal(int(os.Stderr.Fd())):
		return
	case event.Kind == llm.Progress && event.Total > 1:
		line = fmt.Sprintf("[%d/%d] %s", event.Done, event.Total, line)
	case event.Kind == llm.ToolCall || event.Kind == llm.Retry:
		line = "  " + line
	case event.Kind != llm.Progress:
		return
	}
	fmt.Fprintln(cmd.ErrOrStderr(), line)
}
