// Package answer reads what a model wrote: a review, a verdict or a judge's matches, bare, fenced or amid prose.
//
// Invariant: it forgives a model's spelling of a value, but never completes a broken object,
// because a review that was cut off would then pass for one with fewer findings.
package answer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

// The JSON Schemas of the answers, for providers that can hold a model to one.
const (
	ReviewSchema = `{"type":"object","required":["summary","score","findings"],"additionalProperties":false,"properties":{` +
		`"summary":{"type":"string"},"score":{"type":"integer","minimum":0,"maximum":10},"findings":{"type":"array","items":{"type":"object",` +
		`"required":["file","line","quote","severity","title","body"],"additionalProperties":false,"properties":{` +
		`"file":{"type":"string"},"line":{"type":"integer"},"quote":{"type":"string"},` +
		`"severity":{"type":"string","enum":["critical","major","minor","nit"]},"title":{"type":"string"},"body":{"type":"string"},` +
		`"end_line":{"type":"integer"},"side":{"type":"string","enum":["new","old"]},"suggestion":{"type":"string"}}}}}}`
	VerdictSchema = `{"type":"object","required":["reason","verdict"],"additionalProperties":false,"properties":{` +
		`"reason":{"type":"string"},"verdict":{"type":"string","enum":["confirmed","dismissed","unclear"]}}}`
	MatchSchema = `{"type":"object","required":["matches"],"additionalProperties":false,"properties":{` +
		`"matches":{"type":"array","items":{"type":"integer"}}}}`
)

const maxScore = 10

// Review is a model's review, as it gave it. Nothing in it has been checked against the code.
type Review struct {
	Summary  string
	Score    int
	Findings []finding.Finding
}

// ParseReview finds the review in a reply. Of several it takes the last, since drafts come first.
func ParseReview(reply string) (Review, error) {
	object, ok := lastObject(reply, "findings")
	if !ok {
		return Review{}, errors.New(`it holds no complete JSON object with "findings"`)
	}
	list := object.Get("findings")
	if !list.IsArray() && list.Type != gjson.Null {
		return Review{}, errors.New(`its "findings" is not a list`)
	}
	review := Review{Summary: strings.TrimSpace(object.Get("summary").String())}
	for _, item := range list.Array() {
		f := parseFinding(item)
		if f.Title == "" {
			return Review{}, errors.New(`a finding has neither "title" nor "body"`)
		}
		review.Findings = append(review.Findings, f)
	}
	review.Score, _ = finding.Risk(review.Findings)
	if score, ok := number(object.Get("score")); ok {
		review.Score = min(max(score, 0), maxScore)
	}
	return review, nil
}

func parseFinding(item gjson.Result) finding.Finding {
	text := func(key string) string { return strings.TrimSpace(item.Get(key).String()) }
	f := finding.Finding{
		File: cmp.Or(text("file"), text("path")), Side: change.New, Quote: item.Get("quote").String(),
		Severity: severity(text("severity")), Title: text("title"), Body: cmp.Or(text("body"), text("description")),
		Suggestion: item.Get("suggestion").Str, Source: finding.Model, State: finding.Open, Unverified: true,
	}
	f.Line, _ = number(item.Get("line"))
	f.EndLine, _ = number(item.Get("end_line"))
	if slices.Contains([]string{"old", "left", "base"}, strings.ToLower(text("side"))) {
		f.Side = change.Old
	}
	if f.Title == "" {
		f.Title, f.Body, _ = strings.Cut(f.Body, "\n")
	}
	return f
}

func severity(word string) finding.Severity {
	switch strings.ToLower(word) {
	case "critical", "blocker", "fatal":
		return finding.Critical
	case "major", "high", "error", "bug":
		return finding.Major
	case "nit", "nitpick", "info", "style", "trivial":
		return finding.Nit
	}
	return finding.Minor
}

// number reads 7, 6.5, "7", "7/10" and "12-14" as their first number.
func number(value gjson.Result) (int, bool) {
	const most = 1 << 30
	x := value.Num
	if value.Type != gjson.Number {
		digits := strings.FieldsFunc(value.Str, func(r rune) bool { return r != '.' && (r < '0' || r > '9') })
		var err error
		if x, err = strconv.ParseFloat(append(digits, "")[0], 64); err != nil {
			return 0, false
		}
	}
	return int(math.Round(min(max(x, -most), most))), true
}

// Verdict is the second pass's word on a finding.
type Verdict int

// The verdicts.
const (
	Unclear Verdict = iota
	Confirmed
	Dismissed
)

// ParseVerdict finds the verdict in a reply. Anything but a plain yes or no is unclear.
func ParseVerdict(reply string) (verdict Verdict, reason string) {
	object, _ := lastObject(reply, "verdict")
	reason = strings.TrimSpace(object.Get("reason").String())
	switch strings.ToLower(strings.TrimSpace(object.Get("verdict").Str)) {
	case "confirmed", "confirm":
		return Confirmed, reason
	case "dismissed", "dismiss":
		return Dismissed, reason
	}
	return Unclear, reason
}

// ParseMatches reads a judge's reply: for each of the made statements, the index of one of the known ones, or -1.
func ParseMatches(reply string, known, made int) ([]int, error) {
	object, _ := lastObject(reply, "matches")
	var matches []int
	for _, item := range object.Get("matches").Array() {
		n, ok := number(item)
		if !ok || n < 0 || n > known {
			return nil, fmt.Errorf(`its "matches" may hold only the numbers 0 to %d`, known)
		}
		matches = append(matches, n-1)
	}
	if len(matches) != made {
		return nil, fmt.Errorf(`its "matches" is not a list of %d numbers`, made)
	}
	return matches, nil
}

// WithoutThoughts removes a reasoning model's <think> block, whose opening tag may be missing.
func WithoutThoughts(reply string) string {
	reply = strings.TrimSpace(reply)
	opened := strings.HasPrefix(reply, "<think>")
	thoughts, rest, closed := strings.Cut(reply, "</think>")
	// Inside a JSON string the tag would be followed by a quote or more words, and never by a line break.
	if opened || closed && (strings.HasPrefix(rest, "\n") || strings.HasSuffix(thoughts, "\n") || strings.HasPrefix(strings.TrimSpace(rest), `{"`)) {
		return strings.TrimSpace(rest)
	}
	return reply
}
