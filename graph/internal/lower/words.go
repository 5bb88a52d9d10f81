package lower

import "strings"

// OneOf reports whether a word is in a list that has a space on each side of every entry.
// Such a list is a constant, so unlike a map it costs nothing at the start.
func OneOf(word, list string) bool { return word != "" && strings.Contains(list, " "+word+" ") }
