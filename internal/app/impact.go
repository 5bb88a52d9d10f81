package app

import (
	"context"

	"ripple/internal/data/impact"
)

// DefaultDepth is how many levels of callers a blast radius has unless the user says otherwise.
const DefaultDepth = 2

// Impact returns the whole account of the change: the analysis's report, and what only the repository can add to it.
func (s *Session) Impact(ctx context.Context, depth int) (*impact.Report, error) {
	return s.Analysis().Report(ctx, depth)
}
