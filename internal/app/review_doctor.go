package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"ripple/internal/app/config"
	"ripple/internal/data/change"
	"ripple/llm"
)

// Health is how one part of the set-up stands.
type Health string

// The states of a part. Only a Broken one stops something that the user has asked for.
const (
	Healthy Health = "ok"
	Notable Health = "note"
	Broken  Health = "error"
)

// Diagnosis is the state of one part of the set-up. Unless that is Healthy, Message says what to do.
type Diagnosis struct {
	Part    string
	Health  Health
	Message string
}

func diagnose(part, message string, err error) Diagnosis {
	if err != nil {
		return Diagnosis{part, Broken, err.Error()}
	}
	return Diagnosis{part, Healthy, message}
}

// Diagnose checks the repository, the settings and the models, and reports each part as soon as it knows.
// It goes on past a broken part wherever it can. The models are sent no code.
func Diagnose(ctx context.Context, open func() (*Session, error), load func(*Session) (*config.Config, error), report func(Diagnosis)) {
	c := &change.Change{Base: change.Memory{}, Head: change.Memory{}}
	s, err := open()
	if err != nil {
		report(diagnose("repository", "", err))
	} else {
		c = s.Change
		report(diagnose("repository", fmt.Sprintf("%s: %s; changed files: %d", s.Repo.Root(), c.Title, len(c.Files)), nil))
		_, err := s.Findings()
		report(diagnose("findings", "the saved ones can be read", err))
	}
	report(diagnoseCache())
	settings, err := load(s)
	if err != nil {
		report(diagnose("config", "", err))
		return
	}
	diagnoseSettings(settings, c, report)
	reviewer := llm.New(c, nil, &settings.Review, "")
	if err := reviewer.Policy().Err(); err != nil {
		report(diagnose("privacy", "", err))
	}
	diagnoseModels(ctx, reviewer, report)
}

func diagnoseCache() Diagnosis {
	dir := config.CacheDir()
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		var probe string
		if probe, err = os.MkdirTemp(dir, "probe-"); err == nil {
			err = os.Remove(probe)
		}
	}
	if err != nil {
		return Diagnosis{"cache", Notable, fmt.Sprintf("%v; nothing is kept between runs until XDG_CACHE_HOME names a writable folder", err)}
	}
	return Diagnosis{"cache", Healthy, dir}
}

func diagnoseSettings(settings *config.Config, c *change.Change, report func(Diagnosis)) {
	if len(settings.Files) == 0 {
		report(Diagnosis{"config", Healthy, "the defaults; yours would go in " + config.UserFile()})
	} else {
		report(Diagnosis{"config", Healthy, strings.Join(settings.Files, ", ")})
	}
	for _, warning := range settings.Warnings {
		report(Diagnosis{"config", Notable, warning})
	}
	_, inBase := c.TrustedBase().Lookup(settings.Rules)
	_, inHead := c.Head.Lookup(settings.Rules)
	switch {
	case inBase:
		report(Diagnosis{"rules", Healthy, settings.Rules})
	case inHead:
		report(Diagnosis{"rules", Notable, settings.Rules + " is new in this change; it applies once it is merged"})
	case settings.Rules != config.Default().Rules:
		report(Diagnosis{"rules", Notable, settings.Errorf("rules", "the base has no file %q; correct the path", settings.Rules).Error()})
	}
}

func diagnoseModels(ctx context.Context, reviewer *llm.Reviewer, report func(Diagnosis)) {
	if message, err := reviewer.CheckModel(ctx); errors.Is(err, llm.ErrNoModel) {
		report(Diagnosis{"model", Notable, err.Error()})
	} else {
		report(diagnose("model", message, err))
	}
	if message, err := reviewer.CheckEmbeddings(ctx); message != "" || err != nil {
		report(diagnose("embeddings", message, err))
	}
}
