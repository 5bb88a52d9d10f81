package tools

import (
	"context"
	"fmt"
	"strings"

	"ripple/internal/data/impact"
)

// listedCallers is how many callers of each symbol the account of a whole change lists.
const listedCallers = 5

func (b Box) impact(ctx context.Context, args arguments) ([]string, error) {
	report, err := b.Analysis().Report(ctx, min(args.number("depth", 2), mostDepth))
	if err != nil {
		return nil, err
	}
	only := args.text("symbol")
	wanted := func(name string) bool { return only == "" || name == only || strings.HasSuffix(name, "."+only) }
	var out []string
	if report.Partial {
		out = append(out, partial)
	}
	for _, check := range report.Checks {
		if wanted(check.Symbol) && !b.Files.Withheld(check.File, check.Cause.File) {
			out = append(out, fmt.Sprintf("%s %s %s:%d: %s", check.Level, check.Rule, check.File, check.Line, check.Message))
		}
	}
	for _, radius := range report.Symbols {
		if (wanted(radius.Name) || liesIn(only, radius)) && !b.Files.Withheld(radius.File) {
			out = append(out, b.radius(ctx, radius, only == "")...)
		}
	}
	if only != "" {
		return orElse(out, "The change does not alter that symbol; callers lists what uses it."), nil
	}
	for _, file := range report.Files {
		if !file.Analysed {
			out = append(out, file.Path+" is not analysed: its callers are unknown.")
		} else if file.Unscored {
			out = append(out, file.Path+" is only partly analysed: its risk is unknown.")
		}
	}
	return orElse(out, "The change alters no symbol."), nil
}

// liesIn reports whether place is a FILE:LINE inside the changed symbol.
func liesIn(place string, r impact.Radius) bool {
	var line int
	rest, inFile := strings.CutPrefix(place, r.File+":")
	_, err := fmt.Sscan(rest, &line)
	return inFile && err == nil && r.Start <= line && line <= r.End
}

func (b Box) radius(ctx context.Context, r impact.Radius, brief bool) []string {
	out := []string{fmt.Sprintf("## %s %s:%d: %s, risk %d, %d callers, %d tests", r.Name, r.File, r.Line, r.Change, r.Risk.Score, len(r.Callers), len(r.Tests))}
	for i, u := range r.Unread {
		if brief && i == listedCallers {
			out = append(out, fmt.Sprintf("and %d more unread; ask again with this symbol", len(r.Unread)-i))
			break
		}
		out = append(out, b.unread(u))
	}
	for i, caller := range r.Callers {
		if brief && i == listedCallers {
			return append(out, fmt.Sprintf("and %d more; ask again with this symbol", len(r.Callers)-i))
		}
		var marks []string
		if caller.Updated {
			marks = []string{"updated"}
		}
		out = append(out, b.use(ctx, caller.Side, caller.Caller, marks...))
	}
	return out
}
