package finding

import (
	"regexp"
	"slices"
	"sync"
)

var mention = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`@\w(?:[\w./-]*\w)?`) })

// Mentions lists each @name or @group/team in typed that is not also in given, the text that the user began from.
func Mentions(typed, given string) []string {
	before := mention().FindAllString(given, -1)
	return slices.DeleteFunc(mention().FindAllString(typed, -1), func(name string) bool { return slices.Contains(before, name) })
}
