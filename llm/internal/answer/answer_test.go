package answer

import (
	"fmt"
	"strings"
	"testing"

	"ripple/internal/data/change"
	"ripple/internal/data/finding"
)

const good = `{"summary": "s", "score": 7, "findings": [{"file": "a.go", "line": 3, "quote": "x := {", "severity": "major", "title": "t", "body": "b"}]}`

func TestAReviewIsFoundHoweverItIsWrapped(t *testing.T) {
	const draft = `{"summary": "draft", "findings": []}`
	for _, reply := range []string{
		good, "```json\n" + good + "\n```", "In func() { x }, and {\"a\": 1}:\n" + good + "\nThat is all }.",
		"<think>" + draft + "</think>" + good, draft + "\n</think>\n" + good, `{"review": ` + good + `}`, "[" + good + "]",
		strings.Replace(good, `"b"}]`, "\"b\n\", },\n]", 1), strings.Replace(good, `"b"`, `"b </think> c"`, 1),
		strings.NewReplacer(`7`, `"7/10"`, `3`, `"3"`, "major", "HIGH").Replace(good),
	} {
		review, err := ParseReview(reply)
		if err != nil || review.Summary != "s" || review.Score != 7 || len(review.Findings) != 1 {
			t.Errorf("%s: got %+v, %v", reply, review, err)
		} else if f := review.Findings[0]; f.Line != 3 || f.Severity != finding.Major || f.Side != change.New || f.Quote != "x := {" {
			t.Errorf("%s: got %+v", reply, f)
		}
	}
}

func TestABrokenReplyIsNeverAnEmptyReview(t *testing.T) {
	replies := []string{"Looks good to me.", `{"summary": "fine", "score": 1}`, `{"findings": "none"}`, `{"findings": [1]}`, "<think>" + good, strings.Repeat(`{"`, 5000)}
	for i := range len(good) {
		replies = append(replies, good[:i])
	}
	for _, reply := range replies {
		if review, err := ParseReview(reply); err == nil {
			t.Errorf("%.80s: got %+v", reply, review)
		}
	}
}

func TestAScoreStaysOnTheRubric(t *testing.T) {
	for score, want := range map[string]int{"85": 10, "-2": 0, "6.6": 7, "null": 5, `"high"`: 5} {
		if review, err := ParseReview(strings.Replace(good, "7", score, 1)); err != nil || review.Score != want {
			t.Errorf("%s: got %d, %v", score, review.Score, err)
		}
	}
}

func TestOnlyAPlainVerdictCounts(t *testing.T) {
	for reply, want := range map[string]Verdict{
		`So: {"verdict": "Confirmed"}`: Confirmed, `{"reason": "r", "verdict": "dismissed"}`: Dismissed,
		`{"verdict": "confirmed|dismissed|unclear"}`: Unclear, "It should not be dismissed.": Unclear, good: Unclear,
	} {
		if got, _ := ParseVerdict(reply); got != want {
			t.Errorf("%s: got %d, want %d", reply, got, want)
		}
	}
}

func TestAReviewIsFoundAfterManyBraces(t *testing.T) {
	const review = `{"summary": "last", "findings": []}`
	got, err := ParseReview(`{"summary": "draft", "findings": []}` + strings.Repeat("{", 5000) + review)
	if err != nil || got.Summary != "last" {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err := ParseReview(review + strings.Repeat(`{"a":`, 50_000) + "}"); err == nil {
		t.Errorf("a reply that was not searched to its end gave %+v", got)
	}
}

// BenchmarkGrowth reads replies that repeat one piece, at one and ten times their size.
func BenchmarkGrowth(b *testing.B) {
	for name, piece := range map[string]string{"braces": `{"a":`, "commas": `{"a":1,2,3,4,5,6,7,8,9,`} {
		for _, size := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
				reply := strings.Repeat(piece, size/len(piece)) + "}"
				for b.Loop() {
					if _, err := ParseReview(reply); err == nil {
						b.Fatal("no error")
					}
				}
			})
		}
	}
}
