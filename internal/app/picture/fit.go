package picture

import "fmt"

// GitHub and GitLab keep Mermaid's defaults, which refuse a longer text or more links. More nodes take too long to lay out.
const mermaidBytes, mermaidLinks, mermaidNodes = 50_000, 499, 300

// pageNodes is the most nodes that a page holds, each with its code.
const pageNodes = 20_000

// ForMermaid returns the finest form of the picture that GitHub and GitLab render.
func (p *Picture) ForMermaid() *Picture {
	return p.fit("Mermaid", func(p *Picture) bool {
		return len(p.nodes) <= mermaidNodes && len(p.links) <= mermaidLinks && len(p.Mermaid()) < mermaidBytes-1000
	})
}

// ForPage returns the finest form of the picture that a browser opens quickly.
func (p *Picture) ForPage() *Picture {
	return p.fit("one page", func(p *Picture) bool { return len(p.nodes) <= pageNodes })
}

// fit folds a picture until it fits, and then leaves out the packages with the fewest links.
func (p *Picture) fit(medium string, fits func(*Picture) bool) *Picture {
	if fits(p) {
		return p
	}
	note := fmt.Sprintf("%d nodes and %d links are too many for %s, so this shows ", len(p.nodes), len(p.links), medium)
	if files := p.Fold(Files); fits(files) {
		files.Note = note + "files."
		return files
	}
	all := p.Fold(Packages)
	some := all
	for some.Note = note + "packages."; !fits(some); {
		some = all.keep(len(some.nodes) * 9 / 10)
		some.Note = note + fmt.Sprintf("the %d best connected of %d packages.", len(some.nodes), len(all.nodes))
	}
	return some
}
