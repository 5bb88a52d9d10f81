package text

import "strings"

// Nearest returns the known name that typed is most likely a slip for, or "" when none is close.
func Nearest(typed string, known []string) string {
	typed = strings.ToLower(typed)
	best, least := "", max(2, len(typed)/3)+1
	for _, name := range known {
		if d := distance(typed, strings.ToLower(name)); d < least && d < len(name) {
			best, least = name, d
		}
	}
	for _, name := range known {
		if best == "" && len(typed) >= 3 && (strings.Contains(name, typed) || strings.Contains(typed, name)) {
			best = name
		}
	}
	return best
}

// distance counts the insertions, deletions and replacements that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
