package link

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"ripple/graph/internal/eval"
)

// route is a route or a request, taken apart.
type route struct {
	methods []string
	// segments has a hole for each parameter.
	segments []string
	// optional counts the last segments that may be left out, and rest says that the last takes any number.
	optional int
	rest     bool
	// unrooted says that the path starts with a part that cannot be read, as `${base}/carts` does.
	unrooted bool
	// isVisit says that a browser asks for the path as it stands.
	isVisit bool
	// isPath is false for a label that stands in for a route whose path was not found, such as "GET CartView".
	isPath bool
}

// Visit stands for GET where a browser goes to a page. No base URL applies, so the page /items is not the route /api/items.
const Visit = "VISIT"

// routes holds each text as a route, since every request is compared with every route.
var routes sync.Map

var (
	// restParameter matches *, *path, {*path}, {path...}, {path:path}, <path:name>, [...path], <path..>, {tail:.*} and :path+.
	restParameter = regexp.MustCompile(`^\*|^\{\*|\.\.\.|:path\}|<path:|\.\.>|\.[*+]|^:\w+[*+]$`)
	// optionalParameter matches {id?}, :id?, (:id) and [[id]].
	optionalParameter = regexp.MustCompile(`\?\}?$|^\(:\w+\)$|^\[\[`)
	// apiPrefix matches the segments that a proxy or a client's base URL commonly adds or strips.
	apiPrefix = regexp.MustCompile(`^(api|rest|v\d+(\.\d+)?)$`)
)

func parseRoute(text string) *route {
	if known, ok := routes.Load(text); ok {
		return known.(*route)
	}
	r, path := &route{}, text
	if methods, after, found := strings.Cut(text, " "); found && !strings.Contains(methods, "/") {
		if path = after; methods != "ALL" && methods != "ANY" && methods != eval.Hole {
			r.methods = strings.Split(methods, "|")
		}
		if r.isVisit = methods == Visit; r.isVisit {
			r.methods[0] = "GET"
		}
	}
	path, r.unrooted = strings.CutPrefix(path, eval.Hole)
	r.isPath = r.unrooted || strings.HasPrefix(path, "/")
	for segment := range strings.SplitSeq(path, "/") {
		if segment == "" {
			continue
		}
		r.rest = restParameter.MatchString(segment)
		if r.optional++; !optionalParameter.MatchString(segment) {
			r.optional = 0
		}
		r.segments = append(r.segments, withHoles(segment))
	}
	routes.Store(text, r)
	return r
}

// parameter matches {id}, :id, <int:id>, [id], (:id), *rest and printf's %d.
var parameter = regexp.MustCompile(`\{.*\}|<.*>|\[.*\]|\(.*\)|(?:^|\B):\w+[?*+]?|\*\w*|%[dsv]`)

func withHoles(segment string) string {
	segment = parameter.ReplaceAllString(segment, eval.Hole)
	for strings.Contains(segment, eval.Hole+eval.Hole) {
		segment = strings.ReplaceAll(segment, eval.Hole+eval.Hole, eval.Hole)
	}
	return segment
}

func normalRoute(text string) string {
	return strings.Join(parseRoute(text).methods, "|") + " /" + routeLiteral(text)
}

func routeLiteral(text string) string {
	return strings.Join(parseRoute(text).segments, "/")
}

// routeSpellings gives the last literal segment alone: a base URL or a constant may hold those before it.
func routeSpellings(text string) []string {
	r := parseRoute(text)
	if !r.isPath {
		return nil
	}
	for _, segment := range slices.Backward(r.segments) {
		if len(wordsIn(segment)) > 0 {
			return []string{segment, strings.ToLower(segment), Capitalise(segment)}
		}
	}
	return []string{""}
}

// LooksLikePath reports whether a text could be the path of a route, or a part of one.
func LooksLikePath(text string) bool {
	return (strings.HasPrefix(text, "/") || strings.HasPrefix(text, "api")) && !strings.ContainsAny(text, " \n")
}

// The worth of what a route and a request agree on. A route that has the whole path beats any that has only its end.
const (
	fitsWhole   = 1 << 10
	fitsLiteral = 4
	fitsLength  = 2
	fitsMethod  = 1
)

// FitsInPart reports whether a link fits a use only if a prefix that neither of them shows is taken for granted.
func (l *Link) FitsInPart(use Name) bool { return use.Namespace == Route && l.Fit(use) < fitsWhole }

// leavesNoRoom reports whether a route has the method and every literal segment of a request, so that no other can fit better.
func (l *Link) leavesNoRoom(use Name) bool {
	if use.Namespace != Route || l.FitsInPart(use) || strings.HasPrefix(l.Declares.Text, "/") {
		return false
	}
	return Literals(l.Declares.Text) == Literals(use.Text) && len(parseRoute(l.Declares.Text).segments) == len(parseRoute(use.Text).segments)
}

// Literals counts the segments of a route or a request that are no parameter.
func Literals(text string) (n int) {
	for _, segment := range parseRoute(text).segments {
		if segment != eval.Hole {
			n++
		}
	}
	return n
}

func routeFit(declared, used string) int {
	d, u := parseRoute(declared), parseRoute(used)
	if !d.isPath || !u.isPath {
		return 0
	}
	fit := pathFit(d, u)
	switch {
	case fit == 0, len(d.methods) == 0, len(u.methods) == 0:
		return fit
	case slices.Contains(d.methods, u.methods[0]), u.methods[0] == "HEAD" && slices.Contains(d.methods, "GET"):
		return fit + fitsMethod
	}
	return 0
}

func pathFit(d, u *route) int {
	if literals, ok := d.takes(d.segments, u.segments); ok {
		// With no literal to go by, `${base}/${id}` and the route /* would match almost anything.
		if literals == 0 && (d.rest || u.unrooted || d.unrooted) {
			return 0
		}
		if d.rest {
			return fitsWhole + literals*fitsLiteral
		}
		return fitsWhole + literals*fitsLiteral + fitsLength
	}
	if u.isVisit && !u.unrooted && !d.unrooted {
		return 0
	}
	// A client's base URL may hold the start of the route: api.get("/carts") asks for /api/carts.
	for skip := 1; skip < len(d.segments) && !d.rest && (u.unrooted || apiPrefix.MatchString(d.segments[skip-1])); skip++ {
		if literals, ok := d.takes(d.segments[skip:], u.segments); ok && literals > 0 && d.segments[skip] != eval.Hole {
			return literals * fitsLiteral
		}
	}
	// A proxy or a mount that was not found may hold the start of the request.
	for skip := 1; skip < len(u.segments) && !d.rest && (d.unrooted || apiPrefix.MatchString(u.segments[skip-1])); skip++ {
		if literals, ok := d.takes(d.segments, u.segments[skip:]); ok && literals > 0 {
			return literals * fitsLiteral
		}
	}
	return 0
}

// takes reports whether a route's last segments fit those of a request, and counts the literal ones.
func (r *route) takes(pattern, segments []string) (literals int, ok bool) {
	least := len(pattern) - r.optional
	if r.rest && r.optional == 0 {
		least--
	}
	if len(segments) < least || len(segments) > len(pattern) && !r.rest {
		return 0, false
	}
	for i, want := range pattern[:min(len(pattern), len(segments))] {
		got := segments[i]
		if i == len(segments)-1 && !strings.ContainsAny(want, "."+eval.Hole) { // /carts.json, or `/carts${query}`
			got = strings.TrimSuffix(strings.TrimSuffix(withoutFormat(got), eval.Hole), ".")
		}
		// A parameter takes any segment. A hole fits only a parameter: `/carts/${id}` does not ask for /carts/new.
		before, after, isParameter := strings.Cut(want, eval.Hole)
		after = after[strings.LastIndex(after, eval.Hole)+1:]
		switch {
		case !isParameter && strings.EqualFold(want, got):
			literals++
		case !isParameter, !strings.HasPrefix(got, before), !strings.HasSuffix(got, after):
			return 0, false
		}
	}
	return literals, true
}

func withoutFormat(segment string) string {
	if name, format, found := strings.Cut(segment, "."); found && Words("json xml html csv atom rss js pdf txt").Has(format) {
		return name
	}
	return segment
}
