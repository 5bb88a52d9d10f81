// Package mybatis describes the methods, classes, fields and columns that MyBatis' XML mappers name.
package mybatis

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"io"
	"regexp"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/framework/schema"
	"ripple/graph/internal/host/sql"
	"ripple/graph/internal/link"
)

var mapperFile = regexp.MustCompile(`(?i)(?:mapper|dao|mybatis|mapping|repository).*\.xml$`)

// Framework holds the rows.
var Framework = &link.Framework{
	Uses: append(schema.Both(link.Rule{Text: true, File: mapperFile, Finds: func(m link.Match) []link.Found { return read(m).columns }}),
		link.Rule{Text: true, File: mapperFile, As: link.Definition, Finds: func(m link.Match) []link.Found { return read(m).names }}),
}

// mapper is what one file names.
type mapper struct {
	link.Match
	names, columns []link.Found
	dao            eval.Def
	// params holds the classes of the statement's parameters by name, and under "" that of the only one.
	params map[string]eval.Def
	// results holds, for each open element, the class whose properties those inside it name.
	results []eval.Def
	tokens  []sql.Token
}

type mapperKey struct{ file *eval.File }

const statements link.Words = "select insert update delete"

func read(m link.Match) *mapper {
	return eval.Memo(m.World, mapperKey{m.Def.Unit.Source}, func() *mapper {
		r, content := &mapper{Match: m, results: []eval.Def{{}}}, m.Content()
		decoder := xml.NewDecoder(bytes.NewReader(content))
		decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil } // names are ASCII
		for bytes.Contains(content, []byte("<mapper")) {
			start := uint32(decoder.InputOffset())
			token, err := decoder.Token()
			if err != nil {
				break
			}
			raw := string(content[start:decoder.InputOffset()])
			switch token := token.(type) {
			case xml.StartElement:
				r.open(token, raw, start)
			case xml.EndElement:
				if r.results = r.results[:len(r.results)-1]; (statements + " sql").Has(token.Name.Local) {
					r.columns, r.tokens, r.params = append(r.columns, schema.InSQL(m, r.tokens)...), nil, nil
				}
			case xml.CharData:
				r.text(raw, start)
			}
		}
		return r
	})
}

var (
	parameter = regexp.MustCompile(`[#$]\{\s*([\w.]+)`)
	tested    = regexp.MustCompile(`([\w.]+)\s*[!=]=`)
	entity    = regexp.MustCompile(`&\w+;|<!\[CDATA\[`)
)

func (r *mapper) text(raw string, start uint32) {
	r.parameters(parameter, raw, start)
	r.tokens = append(r.tokens, sql.Tokens(entity.ReplaceAllStringFunc(raw, func(s string) string { return strings.Repeat(" ", len(s)) }), start)...)
}

func (r *mapper) parameters(pattern *regexp.Regexp, raw string, start uint32) {
	for _, at := range pattern.FindAllStringSubmatchIndex(raw, -1) {
		first, rest, isNested := strings.Cut(raw[at[2]:at[3]], ".")
		if class := r.params[first]; isNested && class.Ok() {
			first, _, _ = strings.Cut(rest, ".")
			r.property(class, first, start+uint32(at[2]))
		} else {
			r.property(r.params[""], first, start+uint32(at[2]))
		}
	}
}

func (r *mapper) property(class eval.Def, name string, pos uint32) {
	if class.Ok() {
		r.names = append(r.names, link.Found{Text: class.Name() + "." + name, Pos: pos, Runs: r.Property(class, name)})
	}
}

func (r *mapper) open(element xml.StartElement, raw string, start uint32) {
	outer := r.results[len(r.results)-1]
	result := outer
	for _, attribute := range element.Attr {
		name, value := attribute.Name.Local, attribute.Value
		pos := start + uint32(max(strings.Index(raw, name+"="), 0))
		switch {
		case name == "namespace":
			r.dao = r.class(value, pos)
		case name == "parameterType":
			if class := r.class(value, pos); len(r.params) == 0 {
				r.params = map[string]eval.Def{"": class}
			}
		case link.Words("type resultType ofType javaType").Has(name):
			result = r.class(value, pos)
		case name == "property":
			r.property(outer, value, pos)
		case name == "test":
			r.parameters(tested, raw, start)
		case name == "id" && statements.Has(element.Name.Local) && r.dao.Ok():
			r.statement(value, pos)
		}
	}
	r.results = append(r.results, result)
}

// class reads the name of a class. It is unsure, since an alias or a library may supply the name.
func (r *mapper) class(name string, pos uint32) eval.Def {
	class := r.ClassNamed(name)
	f := link.Found{Text: name, Pos: pos, Unsure: true}
	if class.Ok() && strings.Contains(class.Unit.Source.Path, strings.ReplaceAll(strings.TrimSuffix(name, class.Name()), ".", "/")) {
		f.Runs = []eval.Def{class}
	}
	r.names = append(r.names, f)
	return class
}

// statement reads the method that a statement implements. One with no method does no harm, unless the method was renamed.
func (r *mapper) statement(id string, pos uint32) {
	methods := r.Members(r.dao, id)
	r.names = append(r.names, link.Found{Text: r.dao.Name() + "." + id, Pos: pos, Runs: methods, Unsure: true})
	for _, method := range methods {
		params := map[string]eval.Def{}
		for _, p := range method.Params() {
			name := ""
			if mark, ok := r.Decorator(p, "Param"); ok {
				name = link.Arg(0, "value")(mark)
			}
			if len(method.Params()) > 1 {
				name = cmp.Or(name, p.Name())
			}
			params[name] = r.ClassOf(r.DeclValue(p))
		}
		r.params = params
	}
}
