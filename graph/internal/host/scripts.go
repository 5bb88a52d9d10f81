package host

import (
	"bytes"
	"cmp"

	"golang.org/x/net/html"

	"ripple/graph/internal/syntax"
)

// Scripts returns the code in the script elements of a file that is written like HTML.
func Scripts(src []byte) (regions []Region) {
	tokens := html.NewTokenizer(bytes.NewReader(src))
	var offset uint32
	extension := "" // of the script that the last token opened
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		span := syntax.Span{Start: offset, End: offset + uint32(len(tokens.Raw()))}
		if kind == html.TextToken && extension != "" {
			regions = append(regions, Region{span, extension})
		}
		offset, extension = span.End, ""
		switch kind {
		case html.SelfClosingTagToken:
			tokens.NextIsNotRawText() // a component may write <textarea />, which in HTML would swallow the rest
		case html.StartTagToken:
			if tag := tokens.Token(); tag.Data == "script" {
				extension = scriptExtension(tag)
			} else if tag.Data != "style" {
				tokens.NextIsNotRawText() // <Title> is a component, and not HTML's title
			}
		}
	}
	return regions
}

// scriptExtension returns the extension for a script's language, or "" for data such as type="application/ld+json".
func scriptExtension(tag html.Token) string {
	attributes := map[string]string{}
	for _, a := range tag.Attr {
		attributes[a.Key] = a.Val
	}
	switch attributes["type"] {
	case "", "module", "text/javascript":
	default:
		return ""
	}
	if attributes["lang"] == "typescript" {
		return ".ts"
	}
	return "." + cmp.Or(attributes["lang"], "js")
}
