package eval_test

import (
	"math"
	"strings"
	"testing"

	"ripple/internal/measure/eval"
	"ripple/internal/measure/eval/cases"
	"ripple/internal/testkit/modeltest"
	"ripple/llm"
)

// reviewPlan runs the built-in cases past a model that gives review's answer to each, and confirms only real issues.
func reviewPlan(t *testing.T, review func(cases.Case) modeltest.Reply) eval.Plan {
	all, err := cases.Load()
	if err != nil {
		t.Fatal(err)
	}
	server := modeltest.New(t, func(r modeltest.Request) modeltest.Reply {
		if r.Verifies() && strings.Contains(r.Last, "Noise") {
			return modeltest.Verdict("dismissed", "It is noise.")
		} else if r.Verifies() {
			return modeltest.Verdict("confirmed", "It is so.")
		}
		for _, c := range all {
			if strings.Contains(r.Last, "- "+c.Message) {
				return review(c)
			}
		}
		return modeltest.Reply{Text: "OK"}
	})
	plan := newPlan(t, eval.Review)
	plan.Settings.Model, plan.Modes, plan.Verify = server.Endpoint("openai"), []llm.Mode{"graph"}, []bool{false, true}
	return plan
}

func issuesOf(c cases.Case) (findings []modeltest.Finding) {
	for _, issue := range c.Issues {
		at := issue.Comments[0]
		findings = append(findings, modeltest.Finding{File: at.File, Line: at.Line, Side: at.Side, Quote: at.Quote, Severity: "major", Title: issue.Text})
	}
	return findings
}

func scores(variant string, coverage, precision, location, calibration, validity float64) []figure {
	return []figure{
		{eval.Review, variant, "coverage", coverage}, {eval.Review, variant, "precision", precision}, {eval.Review, variant, "location", location},
		{eval.Review, variant, "calibration", calibration}, {eval.Review, variant, "validity", validity},
	}
}

func TestAPerfectReviewerGetsFullMarks(t *testing.T) {
	plan := reviewPlan(t, func(c cases.Case) modeltest.Reply { return modeltest.Review(c.Summary[0], c.Score[0], issuesOf(c)...) })
	expect(t, plan, append(scores("graph", 1, 1, 1, 1, 1), scores("graph, verified", 1, 1, 1, 1, 1)...)...)
}

func TestASilentReviewerIsRightOnlyOnCleanChanges(t *testing.T) {
	plan := reviewPlan(t, func(cases.Case) modeltest.Reply { return modeltest.Review("Fine.", 0) })
	plan.Verify = []bool{false}
	expect(t, plan, scores("graph", 0, math.NaN(), math.NaN(), 6.0/24, 1)...)
}

func TestANoisyReviewerLosesPrecisionUntilItIsVerified(t *testing.T) {
	plan := reviewPlan(t, func(c cases.Case) modeltest.Reply {
		changed := c.Files[0]
		for i := 1; changed.After == nil; i++ {
			changed = c.Files[i]
		}
		first, _, _ := strings.Cut(*changed.After, "\n")
		return modeltest.Review("Terrible.", 10, append(issuesOf(c),
			modeltest.Finding{File: changed.Path, Line: 1, Quote: first, Title: "Noise about style"},
			modeltest.Finding{File: "invented.go", Line: 1, Quote: "invented()", Title: "Noise from nowhere"})...)
	})
	expect(t, plan, append(scores("graph", 1, 19.0/43, 1, 6.0/24, 0), scores("graph, verified", 1, 1, 1, 17.0/24, 0)...)...)
}

func TestAFailedReviewIsNotASilentOne(t *testing.T) {
	plan := reviewPlan(t, func(c cases.Case) modeltest.Reply {
		if c.Name == "go-last-page-overruns" {
			return modeltest.Review("Pages.", 6, issuesOf(c)...)
		}
		return modeltest.Reply{Status: 400, Text: "no"}
	})
	plan.Verify = []bool{false}
	if line := expect(t, plan, scores("graph", 1, 1, 1, 1, 1)...).Tables[0].Figures()[0]; line.Rows != 1 || line.Failures != 23 {
		t.Errorf("got %+v", line)
	}
}
