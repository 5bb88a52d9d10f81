package export

import (
	"strings"

	"ripple/internal/data/finding"
	"ripple/internal/data/text"
)

// AnswersKey begins the key by which a reply's marker names its thread.
const AnswersKey = "to-"

// Reply writes the body of a reply. Where the forge will show it apart from its thread, opening is the thread's
// first comment, whose start is quoted. Otherwise it is "".
func Reply(r finding.Reply, opening string) string {
	return marked(paragraphs(Quote(opening), Submission{Comment: r.Text, Typed: true}.prose()), r.ID, AnswersKey+r.Thread)
}

// Quote writes the start of a comment as a quotation, or "" for none.
func Quote(comment string) string {
	const longest = 200
	first, _, _ := strings.Cut(text.Block(comment), "\n")
	if first == "" {
		return ""
	}
	return "> " + proseLine(cut(first, longest))
}
