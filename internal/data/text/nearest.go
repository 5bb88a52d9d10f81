package text

import (
	"strings"

	"github.com/hbollon/go-edlib"
)

// Nearest returns the known name that typed is most likely a typo for, or "" when none is close.
func Nearest(typed string, known []string) string {
	typed = strings.ToLower(typed)
	best, least := "", max(2, len(typed)/3)+1
	for _, name := range known {
		if d := edlib.LevenshteinDistance(typed, strings.ToLower(name)); d < least && d < len(name) {
			best, least = name, d
		}
	}
	if best != "" || len(typed) < 3 {
		return best
	}
	for _, name := range known { // a shortened or lengthened name, such as "parallelism" for "parallel"
		if strings.Contains(name, typed) || strings.Contains(typed, name) {
			return name
		}
	}
	return ""
}
