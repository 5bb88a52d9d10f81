package text

import (
	"fmt"
	"strings"
)

// pageBytes is about a thousand tokens.
const pageBytes = 4000

// Page returns one page, counted from 1, of an answer for a model. A page that is not the last says how to get the next.
func Page(lines []string, number int) (string, error) {
	starts, size := []int{0}, 0
	for i, line := range lines {
		if size += len(line) + 1; size > pageBytes && i > starts[len(starts)-1] {
			starts, size = append(starts, i), len(line)+1
		}
	}
	pages := len(starts)
	if number > pages {
		return "", fmt.Errorf("there is no page %d; the last is %d", number, pages)
	}
	page := strings.Join(lines[starts[number-1]:append(starts, len(lines))[number]], "\n")
	if number < pages {
		page += fmt.Sprintf("\n(page %d of %d; ask again with page %d for more)", number, pages, number+1)
	}
	return page, nil
}
