package cases

import (
	"fmt"
	"slices"

	"ripple/internal/data/finding"
)

// nearLines is how far from an expected comment a finding may lie, and still count as that issue without a judge.
const nearLines = 3

// Review is what a reviewer made of a case.
type Review struct {
	Summary string
	Score   int
	// Findings are those that a user would be shown.
	Findings []finding.Finding
	// Faults counts the replies that broke the format, and the findings whose file or quote does not exist.
	Faults int
}

// Judge says, for each statement that was made, which of the expected ones it agrees with: its index, or -1.
type Judge func(expected, made []string) ([]int, error)

// Grade is how a review compares with its case.
type Grade struct {
	// Found of the case's Issues are among the review's Findings, and Placed of those lie on an expected line.
	// A second finding of one issue counts for nothing.
	Issues, Findings, Found, Placed int
	// Repeated counts the findings that make a point which the case has as rejected.
	Repeated int
	// The summary makes Made of Points. Both are 0 without a judge.
	Points, Made int
	// ScoreError is how far the score lies outside the fair range.
	ScoreError int
	// Valid is true when the review has a summary and no faults.
	Valid bool
}

// Grade compares a review with the case: by meaning if there is a judge, and else by location.
func (c Case) Grade(review Review, judge Judge) (Grade, error) {
	g := Grade{
		Issues: len(c.Issues), Findings: len(review.Findings), Valid: review.Faults == 0 && review.Summary != "",
		ScoreError: max(c.Score[0]-review.Score, review.Score-c.Score[1], 0),
	}
	known := slices.Concat(c.Issues, c.Rejected)
	matches, err := match(known, review.Findings, judge)
	if err != nil {
		return g, err
	}
	found, placed := map[int]bool{}, map[int]bool{}
	for i, issue := range matches {
		if issue >= len(c.Issues) {
			g.Repeated++
		} else if issue >= 0 {
			if found[issue] = true; known[issue].distance(review.Findings[i]) == 0 {
				placed[issue] = true
			}
		}
	}
	g.Found, g.Placed = len(found), len(placed)
	if judge != nil && len(c.Summary) > 0 {
		g.Points = len(c.Summary)
		g.Made, err = c.pointsMade(review.Summary, judge)
	}
	return g, err
}

func (c Case) pointsMade(summary string, judge Judge) (made int, err error) {
	matches, err := judge([]string{summary}, c.Summary)
	for _, match := range matches {
		if match == 0 {
			made++
		}
	}
	return made, err
}

// match returns the index of each finding's issue, or -1.
func match(issues []Issue, findings []finding.Finding, judge Judge) ([]int, error) {
	if len(issues) == 0 || len(findings) == 0 {
		return nil, nil
	}
	if judge != nil {
		var expected, made []string
		for _, issue := range issues {
			expected = append(expected, issue.Text)
		}
		for _, f := range findings {
			made = append(made, fmt.Sprintf("In %s: %s. %s", f.File, f.Title, f.Body))
		}
		return judge(expected, made)
	}
	matches := slices.Repeat([]int{-1}, len(findings))
	for i, f := range findings {
		least := nearLines + 1
		for j, issue := range issues { // of two issues on one line, it takes the one that is not yet found
			if d := issue.distance(f); d < least || d == least && matches[i] >= 0 && slices.Contains(matches[:i], matches[i]) {
				matches[i], least = j, d
			}
		}
	}
	return matches, nil
}

// distance counts the lines between a finding and the nearest of an issue's comments. A finding that spans
// more than a few lines is taken to lie on its first, so that covering a whole file finds nothing.
func (issue Issue) distance(f finding.Finding) int {
	const widest = 10 // lines
	if f.EndLine < f.Line || f.EndLine-f.Line >= widest {
		f.EndLine = f.Line
	}
	least := nearLines + 1
	for _, at := range issue.Comments {
		switch {
		case at.File != f.File:
		case at.Line == 0:
			return 0
		case at.Side == string(f.Side):
			least = min(least, max(at.Line-f.EndLine, f.Line-at.EndLine, 0))
		}
	}
	return least
}
