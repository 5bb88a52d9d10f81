package export

import (
	"fmt"
	"strings"

	"ripple/internal/app/brief"
	"ripple/internal/data/text"
)

// Briefing returns a briefing as Markdown, for a request's description or its first comment.
func Briefing(b brief.Briefing) string {
	var out strings.Builder
	fmt.Fprintf(&out, "**%s.** %s.\n", b.Risk, b.Figures)
	for _, s := range b.Sections {
		fmt.Fprintf(&out, "\n### %s\n\n", s.Title)
		for _, item := range s.Items {
			line := proseLine(text.Line(item.Text))
			if !strings.Contains(line, "`") { // __init__ is no emphasis
				line = strings.ReplaceAll(line, "__", `\_\_`)
			}
			if item.Located {
				line = span(fmt.Sprintf("%s:%d", item.File, item.Line)) + ": " + line
			}
			if s.Title != brief.Chapters { // which are numbered
				line = "- " + line
			}
			out.WriteString(line + "\n")
		}
		if s.More > 0 {
			fmt.Fprintf(&out, "\nAnd %d more.\n", s.More)
		}
	}
	return out.String()
}
