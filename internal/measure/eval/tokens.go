package eval

import (
	"context"
	"slices"
	"strings"

	"ripple/diff"
	"ripple/internal/data/change"
	"ripple/internal/measure/eval/report"
	"ripple/llm"
	"ripple/llm/tokens"
)

var tokenEfficiency = benchmark{
	report.Table{
		Name: "tokens", Title: "Token efficiency",
		Method: "A row is a commit. The context is the code and notes of all its requests, and is held against the whole of the files " +
			"that they review, and against the patch of those files. `sent` adds the instructions, which open every request. " +
			"Tokens are those of `o200k_base`. Above 1, the context is the smaller.",
		Measures: []report.Measure{
			{Name: "whole files", Format: report.Whole, Of: report.Sum("files")},
			{Name: "diff", Format: report.Whole, Of: report.Sum("diff")},
			{Name: "context", Format: report.Whole, Of: report.Sum("context")},
			{Name: "sent", Format: report.Whole, Of: report.Sum("sent")},
			{Name: "files / context", Format: report.Decimal, Of: report.Ratio("files", "context"), Key: true},
			{Name: "mean of those", Format: report.Decimal, Of: report.Ratio("ratio", report.Count)},
			{Name: "diff / context", Format: report.Decimal, Of: report.Ratio("diff", "context")},
		},
	},
	func(ctx context.Context, p *project) ([]step, error) {
		return p.eachCommit(ctx, p.settings.Context, countTokens)
	},
}

func countTokens(ctx context.Context, s subject) ([]row, error) {
	prompts, err := s.reviewer().Prompts(ctx, llm.Job{Embed: true})
	if err != nil {
		return nil, err
	} else if len(prompts) == 0 {
		return nil, skipped("a review of it sends nothing")
	}
	v, reviewed := values{"requests": float64(len(prompts))}, *s.Change
	reviewed.Files = nil
	for _, p := range prompts {
		v["context"] += float64(tokens.Count(p.User))
		v["sent"] += float64(p.Tokens)
		for _, unit := range slices.Concat(p.Units, p.Alike) {
			if !slices.Contains(reviewed.Files, unit.File) {
				reviewed.Files = append(reviewed.Files, unit.File)
			}
		}
	}
	for _, file := range reviewed.Files {
		sides, err := file.Diff()
		if err != nil {
			return nil, err
		}
		whole := sides.NewText
		if file.Status == change.Deleted {
			whole = sides.OldText
		}
		v["files"] += float64(tokens.Count(whole))
	}
	var patch strings.Builder
	err = diff.WritePatch(ctx, &patch, &reviewed)
	v["diff"], v["ratio"] = float64(tokens.Count(patch.String())), v["files"]/v["context"]
	return []row{{Values: v}}, err
}
