package answer

import "testing"

// Whatever a model says, it is an error or a review that the rest of the program can rely on.
func FuzzReply(f *testing.F) {
	f.Add(`{"summary": "s", "score": 3, "findings": [{"file": "a.go", "line": "4-6", "quote": "x", "severity": "high", "title": "t", "body": "b"},]}`)
	f.Add("<think>{\"findings\": 1}</think>\n```json\n{\"findings\": [{\"body\": \"one\ntwo\"}], \"score\": \"7/10\"}\n```")
	f.Add(`{"verdict": "confirmed", "reason": "\\"} {"matches": [0, 2]}`)
	f.Fuzz(func(t *testing.T, reply string) {
		ParseVerdict(reply)
		if matches, err := ParseMatches(reply, 2, 2); err == nil && (len(matches) != 2 || max(matches[0], matches[1]) > 1) {
			t.Errorf("matches %v", matches)
		}
		review, _ := ParseReview(reply)
		if review.Score < 0 || review.Score > maxScore {
			t.Errorf("score %d", review.Score)
		}
		for _, found := range review.Findings {
			if found.Title == "" || found.Severity == "" {
				t.Errorf("finding %+v", found)
			}
		}
	})
}
