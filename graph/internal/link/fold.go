package link

import (
	"regexp"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
)

// placeholder matches what a format string leaves open: %s, %d, {}, {0} and {name}.
var placeholder = regexp.MustCompile(`%[sdv]|\{\w*\}`)

// maxFold bounds the depth of the calls and templates that a path is folded from.
const maxFold = 6

// URL is like [eval.Eval.Text], and also sees through the calls that build a path, such as Sprintf and path.Join.
func (m Match) URL(at eval.Site) string { return m.fold(at, maxFold) }

func (m Match) fold(at eval.Site, depth int) string {
	at = m.Written(at)
	switch x := at.Expr(); {
	case x.IsText():
		return at.Name()
	case depth == 0:
	case x.Op == facts.OpTemplate:
		return joinTexts(m.foldAll(at.List(), depth-1))
	case x.IsCall() && x.List != 0:
		return m.At(at).foldCall(depth - 1)
	case x.Op == facts.OpUnion && x.List != 0: // process.env.API ?? "/api"
		if last := m.fold(at.List()[len(at.List())-1], depth-1); strings.HasPrefix(last, "/") {
			return joinTexts([]string{eval.Hole, last})
		}
	}
	return eval.Hole
}

func (m Match) foldAll(sites []eval.Site, depth int) (texts []string) {
	for _, at := range sites {
		texts = append(texts, m.fold(at, depth))
	}
	return texts
}

func joinTexts(texts []string) (joined string) {
	for _, text := range texts {
		if strings.HasSuffix(joined, eval.Hole) {
			text = strings.TrimPrefix(text, eval.Hole)
		}
		joined += text
	}
	return joined
}

func (m Match) foldCall(depth int) string {
	switch {
	case Words("sprintf format formatted").Has(m.Word):
		texts := m.foldAll(m.Args(), depth)
		if own := m.fold(m.Receiver(), depth); own != eval.Hole { // "/carts/{}".format(id)
			texts = append([]string{own}, texts...)
		}
		values := texts[1:]
		return placeholder.ReplaceAllStringFunc(texts[0], func(string) (value string) {
			if value = eval.Hole; len(values) > 0 {
				value, values = values[0], values[1:]
			}
			return value
		})
	case Words("urljoin JoinPath").Has(m.Word), m.Word == "Join" && m.Receiver().Name() == "path":
		return JoinPath(m.foldAll(m.Args(), depth)...)
	case Words("URL URI Uri encodeURI").Has(m.Word), Words("URI URL").Has(m.Receiver().Name()):
		return m.fold(m.Args()[0], depth)
	}
	return eval.Hole
}

// PathArg is like [Arg], and reads a path that calls build.
func PathArg(position int, keywords Words) Reader {
	return func(m Match) string {
		text := Arg(position, keywords)(m)
		if args := m.Args(); strings.Contains(text, eval.Hole) && position < len(args) && args[position].Expr().Op != facts.OpNamed {
			return m.URL(args[position])
		}
		return text
	}
}
