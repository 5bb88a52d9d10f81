package lower

import "strings"

// OneOf reports whether a word is in a list that has a space on each side of every entry.
// Such a list is a constant, so unlike a map it costs nothing at the start.
func OneOf(word, list string) bool {
	if word == "" || len(word) > len(list) {
		return false
	}
	for from := 1; ; {
		at := strings.Index(list[from:], word)
		if at < 0 {
			return false
		}
		start, end := from+at, from+at+len(word)
		if list[start-1] == ' ' && strings.HasPrefix(list[end:], " ") {
			return true
		}
		from = start + 1
	}
}
