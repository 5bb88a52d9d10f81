package llm

import (
	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/llm/internal/source"
)

// Policy is the privacy policy, for the code outside this package that hands something out: to an agent, or into a saved case.
type Policy struct{ files *source.Files }

// Policy returns the policy that the reviewer's own requests pass.
func (r *Reviewer) Policy() Policy { return Policy{r.files} }

// Err says why nothing may leave, or is nil.
func (p Policy) Err() error { return p.files.Err() }

// Why says why a file is withheld, or is "".
func (p Policy) Why(path string) string { return string(p.files.Withholds(path)) }

// Withholds reports whether any of the files may not leave.
func (p Policy) Withholds(paths ...string) bool { return p.files.Withheld(paths...) }

// Conceals reports whether a finding may not leave, as it lies in a withheld file or draws on one.
func (p Policy) Conceals(f finding.Finding) bool { return p.files.Conceals(f) }

// Redact returns prose with its secrets replaced.
func (p Policy) Redact(prose string) string { return p.files.Prose(prose) }

// Text returns a file with its secrets replaced. It fails for one that is withheld, binary or too large.
func (p Policy) Text(side change.Side, path string) (string, error) {
	raw, err := p.files.Raw(side, path)
	return p.files.Redact(path, raw), err
}
