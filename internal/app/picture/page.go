package picture

import (
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"encoding/json"
	"html"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/data/symbol"
	"ripple/internal/data/text"
)

var (
	//go:embed page/page.html
	frame string
	//go:embed page/layout.js
	layoutScript string
	//go:embed page/canvas.js
	canvasScript string
	//go:embed page/page.js
	pageScript string
	//go:embed page/chapters.js
	chaptersScript string
)

// A node shows at most maxLines of its code, each cut at maxColumns bytes.
const maxLines, maxColumns = 60, 200

type pageNode struct {
	Name  string      `json:"name"`
	Kind  symbol.Kind `json:"kind"`
	Group string      `json:"group"`
	File  string      `json:"file"`
	Start int         `json:"start"`
	Mark  string      `json:"mark"`
	Style string      `json:"style"`
	Code  string      `json:"code"`
}

// Page returns the picture as one HTML page, with each node's code from its side of a change.
// With a report, which may be nil, it opens on the chapters.
func (p *Picture) Page(c *change.Change, report *impact.Report) (string, error) {
	nodes, links := p.sorted()
	data := struct {
		Nodes []pageNode `json:"nodes"`
		Links [][3]int   `json:"links"`
		Story *story     `json:"story"`
	}{make([]pageNode, len(nodes)), make([][3]int, len(links)), storyOf(c, report)}
	var lines []string
	for i, n := range nodes {
		if i == 0 || n.File != nodes[i-1].File || n.side != nodes[i-1].side {
			content, _ := change.ReadFile(c.Snapshot(n.side), n.File) // a folder has no code
			lines = strings.Split(string(text.Decode(content)), "\n")
		}
		data.Nodes[i] = pageNode{label(n.Name), n.Kind, text.Line(n.group()), text.Line(n.File), n.Start, n.mark, n.style(), excerpt(lines, n.Start, n.End)}
	}
	for i, l := range links {
		data.Links[i] = [3]int{l.from, l.to, map[bool]int{true: 1}[l.dashed]}
	}
	encoded, err := json.Marshal(data) // it escapes <, so no text can end the element that holds it
	script := "'use strict';\n" + layoutScript + canvasScript + pageScript + chaptersScript
	hash := sha256.Sum256([]byte(strings.ReplaceAll(script, "\r\n", "\n"))) // as a browser reads it
	return strings.NewReplacer(
		"{title}", html.EscapeString(text.Line(p.Title)), "{note}", html.EscapeString(p.Note), "{data}", string(encoded),
		"{script}", script, "{hash}", base64.StdEncoding.EncodeToString(hash[:]),
	).Replace(frame), err
}

func excerpt(lines []string, first, last int) string {
	if first < 1 || first > len(lines) {
		return ""
	}
	var code []string
	for _, line := range lines[first-1 : min(max(last, first), len(lines))] {
		if len(code) == maxLines {
			code = append(code, "…")
			break
		}
		code = append(code, text.Line(strings.TrimSuffix(line[:min(len(line), maxColumns)], "\r")))
	}
	return strings.Join(code, "\n")
}
