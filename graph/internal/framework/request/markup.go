package request

import (
	"bytes"
	"regexp"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/link"
	"ripple/graph/internal/prefilter"
)

var (
	// attribute matches href="/a", action='/a', hx-post="/a", Thymeleaf's th:href="@{/a}" and JSX's href={`/a`}.
	attribute = regexp.MustCompile("\\b(href|to|action|hx-(?:get|post|put|patch|delete))=\\{?(?:\"((?:@\\{|~|\\{base\\})?/[^\"\n]*)\"|'(/[^'\n]*)'|`(/[^`\n]*)`)")
	// expression matches what a template puts into an attribute.
	expression = regexp.MustCompile(`\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|<\?.*?\?>|__\$\{.*?\}__|\$?\{.*?\}|@[\w.]+`)
	// comment matches what a page does not show.
	comment = regexp.MustCompile(`(?s)<!--.*?-->|\{#.*?#\}|\{\{--.*?--\}\}|@\*.*?\*@|\{/\*.*?\*/\}`)
)

// InMarkup finds the paths in the links and forms of a page. A link may be for the browser's own router,
// or for a static file, so one with a single literal segment is unsure.
func InMarkup(m link.Match) (found []link.Found) {
	content := m.Content()
	if len(prefilter.Of(attribute).FindInLines(content)) == 0 {
		return nil
	}
	content = bytes.Clone(content)
	for _, at := range prefilter.Of(comment).FindAllSubmatchIndex(content) {
		clear(content[at[0]:at[1]])
	}
	for _, at := range prefilter.Of(attribute).FindInLines(content) {
		start, end := max(at[4], at[6], at[8]), max(at[5], at[7], at[9])
		url := strings.TrimPrefix(strings.TrimPrefix(string(content[start:end]), "~"), "{base}") // the root, in Razor and in SvelteKit
		if inner, isThymeleaf := strings.CutPrefix(url, "@{"); isThymeleaf {
			url, _, _ = strings.Cut(strings.TrimSuffix(inner, "}"), "(")
		}
		path, isLocal := localPath(expression.ReplaceAllString(url, eval.Hole))
		if !isLocal || link.Literals(path) == 0 || strings.HasPrefix(url, "//") {
			continue
		}
		name := string(content[at[2]:at[3]])
		if name == "to" { // <Link to="/carts">
			name = "href"
		}
		method := map[string]string{"href": link.Visit, "action": ""}[name]
		if verb, isHtmx := strings.CutPrefix(name, "hx-"); isHtmx {
			method = verb
		}
		found = append(found, link.Found{Text: link.RouteText(method, path), Pos: uint32(start), Unsure: name == "href" && link.Literals(path) < 2})
	}
	return found
}
