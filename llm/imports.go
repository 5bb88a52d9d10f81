package llm

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
	"ripple/llm/internal/source"
)

// noteMissingImports adds to a finding's body the names that its suggestion uses and its file lacks.
// A suggestion replaces one range of lines, so it cannot bring its own import.
func (r *run) noteMissingImports(ctx context.Context, f *finding.Finding) {
	if f.Suggestion == "" || f.Side != change.New || f.Line < 1 {
		return
	}
	raw, _ := r.files.Raw(change.New, f.File) // with no lines, the range is beyond them
	lines := source.Split(raw)
	if f.EndLine < f.Line || f.EndLine > len(lines) {
		return
	}
	code := slices.DeleteFunc(source.Split(f.Suggestion), func(line string) bool { return strings.HasPrefix(line, "```") })
	if indent := indentOf(lines[f.Line-1]); len(code) > 0 && indentOf(code[0]) == "" { // a model often leaves it out
		for i := range code {
			code[i] = indent + code[i]
		}
	}
	edited := slices.Concat(lines[:f.Line-1], code, lines[f.EndLine:], []string{""})
	names, _ := r.prompts.Analysis().Head.Undeclared(ctx, f.File, strings.Join(edited, "\n")) // a failure leaves it unknown
	if len(names) > 0 {
		f.Body = strings.TrimSpace(fmt.Sprintf("%s\n\nThe suggestion also needs an import or a declaration of `%s`.", f.Body, strings.Join(names, "`, `")))
	}
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
