package prompt

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"ripple/internal/data/change"
	"ripple/llm/internal/source"
	"ripple/llm/tokens"
)

// rulesShare is the part of the budget that the team's rules may take: one in so many tokens.
const rulesShare = 3

// RulesProblem says why the team's rules are not sent in full, or is nil. Having none is no problem.
func (b *Builder) RulesProblem() error {
	b.teamRules()
	return b.rulesErr
}

func (b *Builder) teamRules() string {
	b.loadRules.Do(func() { b.rules, b.rulesErr = b.readRules(path.Clean(b.RulesFile)) })
	return b.rules
}

// readRules reads the base, so that a change cannot write the rules by which it is judged.
func (b *Builder) readRules(file string) (rules string, err error) {
	if _, ok := b.Change.TrustedBase().Lookup(file); !ok {
		return "", nil
	}
	raw, err := source.New(cmp.Or(b.Change.Whole, b.Change), b.Files.Policy).Raw(change.Old, file)
	if err != nil {
		return "", fmt.Errorf("the team's rules are not sent: %w", err)
	}
	lines := source.Split(b.Files.Prose(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(raw)))
	n := tokens.Fit(lines, b.Budget/rulesShare)
	if n < len(lines) {
		err = fmt.Errorf("only %d of the %d lines of %s are sent; shorten it, or raise --budget", n, len(lines), file)
	}
	if rules = strings.TrimSpace(strings.Join(lines[:n], "\n")); rules != "" {
		rules = "\n\nThe team's conventions; report a change that breaks one:\n" + rules
	}
	return rules, err
}
