package picture

import (
	"strings"

	"ripple/internal/app/brief"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/text"
)

// A page shows at most chapterLines of each chapter's diff, and of a mechanical one only the first sampleHunks.
const chapterLines, sampleHunks = 1500, 3

// story is what the page of a change opens on.
type story struct {
	Headline string         `json:"headline"`
	Sections []storySection `json:"sections"`
}

type storySection struct {
	Title string      `json:"title"`
	Items []storyItem `json:"items"`
}

type storyItem struct {
	Text  string `json:"text"`
	Style string `json:"style"`
	// A chapter has the rest. Omitted counts the hunks that are not shown.
	Files   []string    `json:"files"`
	Hunks   []storyHunk `json:"hunks"`
	Omitted int         `json:"omitted"`
}

type storyHunk struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Lines each start with their mark.
	Lines []string `json:"lines"`
}

func storyOf(c *change.Change, report *impact.Report) *story {
	if report == nil {
		return nil
	}
	b := brief.Of(c, report)
	s := &story{Headline: b.Risk + " · " + b.Figures, Sections: []storySection{}}
	for _, section := range b.Sections {
		told := storySection{Title: section.Title}
		for i, item := range section.Items {
			row := storyItem{Text: text.Line(item.String())}
			if item.Urgent {
				row.Style = "urgent"
			} else if item.Quiet {
				row.Style = "quiet"
			}
			if section.Title == brief.Chapters {
				row.addHunks(report.Chapters[i])
			}
			told.Items = append(told.Items, row)
		}
		s.Sections = append(s.Sections, told)
	}
	return s
}

func (row *storyItem) addHunks(c impact.Chapter) {
	room := chapterLines
	for _, path := range c.Paths() {
		row.Files = append(row.Files, text.Line(path))
	}
	for i, p := range c.Parts {
		if room <= 0 || c.Mechanical && i >= sampleHunks {
			row.Omitted = len(c.Parts) - i
			return
		}
		hunk := storyHunk{File: text.Line(p.File), Line: p.Line, Lines: []string{}}
		for j := 0; p.Hunk != nil && j < len(p.Hunk.Lines); j++ {
			if room--; room < 0 {
				hunk.Lines = append(hunk.Lines, " …")
				break
			}
			line := p.Hunk.Lines[j]
			code := strings.TrimSuffix(line.Text, "\r")
			if len(code) > 2*maxColumns {
				code = code[:2*maxColumns] + "…"
			}
			hunk.Lines = append(hunk.Lines, string(line.Op)+text.Line(code))
		}
		row.Hunks = append(row.Hunks, hunk)
	}
}
