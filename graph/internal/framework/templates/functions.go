package templates

import (
	"bytes"
	"regexp"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/template"
	"ripple/graph/internal/link"
	"ripple/graph/internal/prefilter"
)

var (
	// Function holds the tags, filters, pipes and functions that a project gives its templates.
	Function = &link.Namespace{Name: "template function"}
	// Library holds Django's modules of tags, which {% load %} names.
	Library = &link.Namespace{Name: "tag library", Inert: true}
)

const (
	registers  link.Words = "filter simple_tag inclusion_tag tag template_filter template_global template_test app_template_filter app_template_global"
	attributes link.Words = "AsTwigFilter AsTwigFunction AsTwigTest"
)

var functions = &link.Framework{
	Declares: []link.Rule{
		{Decorator: registers, File: python, As: Function, Name: registeredName},
		{Call: "filter tag simple_tag", File: python, If: isOn("register"), As: Function, Finds: registeredByCall},
		{Call: "add_template_filter add_template_global add_app_template_filter", As: Function, Finds: registeredByCall},
		{Top: true, File: python, Holds: "filters globals tests", As: Function, Finds: keys(environmentKey)},
		{Top: true, File: files(`/templatetags/(\w+)\.py$`), As: Library, Name: link.FileGroup(1)},
		{Call: "TwigFilter TwigFunction TwigTest", As: Function, Finds: named(1)},
		{Decorator: attributes, As: Function, Name: link.Arg(0, "name")},
		{Call: "directive if", If: isOn("Blade"), File: files(`Provider\.php$`), As: Function, Finds: named(1)},
		{Call: "registerHelper addFilter addGlobal registerFilter register_filter register_function", As: Function, Finds: named(1)},
		{Decorator: "Pipe", On: facts.Type, As: Function, Finds: pipe},
	},
	Uses: []link.Rule{
		// A library may have a function of the same name, which the project's own replaced.
		{Call: template.Applies, File: notCode, As: Function, Name: link.Arg(0, ""), Unsure: func(m link.Match) bool { return common.Has(link.Arg(0, "")(m)) }},
		{Call: "load", If: inTemplate, As: Library, Name: link.Arg(0, "")},
		{Call: "*", File: files(`\.blade\.php$`), If: isOn("Blade"), As: Function, Name: link.Word},
	},
}

const common link.Words = "add date time default join split lower upper title trim truncate contains replace len length list dict slice first last " +
	"json safe url static include now sub mul div eq ne index currency number slugify pluralize naturaltime intcomma"

var (
	python  = files(`\.py$`)
	notCode = files(`\.(html?|txt|j2|jinja2?|djhtml|njk|twig|liquid|tera|tmpl|tpl|gohtml|gotmpl|hbs|handlebars|mustache|ts)$`)
)

// registeredName reads @register.filter("money") and (name="money"), or else the function's own name.
func registeredName(m link.Match) string {
	if m.Receiver().ID == 0 {
		return ""
	}
	if m.Word == "inclusion_tag" { // its first argument is the template
		return link.Or(link.Keyword("name"), link.DefName)(m)
	}
	return link.Or(link.Arg(0, "name"), link.DefName)(m)
}

// registeredByCall finds register.filter("money", money), and app.add_template_filter(money).
func registeredByCall(m link.Match) []link.Found {
	runs := link.HandlersFrom(0)(m)
	if len(runs) == 0 {
		return nil
	}
	return []link.Found{{Text: link.Or(link.Arg(0, "name"), link.Arg(1, ""), link.Text(runs[0].Name()))(m), Runs: runs}}
}

// named finds a name with its function at a position, or a literal that holds several.
func named(position int) func(link.Match) []link.Found {
	return func(m link.Match) []link.Found {
		if args := m.Args(); len(args) == 1 && m.Items(args[0]) != nil {
			return pairs(m, m.Items(args[0]))
		}
		return []link.Found{{Text: link.Arg(0, "name")(m), Runs: link.HandlersFrom(position)(m)}}
	}
}

func pairs(m link.Match, items []eval.Site) (found []link.Found) {
	for _, item := range items {
		if item.Expr().Op != facts.OpPair {
			continue
		}
		f := link.Found{Text: item.Name(), Site: item}
		for _, t := range m.Resolve(item.X()).Targets {
			if t.Kind() == facts.Function && !t.IsStub() {
				f.Runs = append(f.Runs, t.Def)
			}
		}
		found = append(found, f)
	}
	return found
}

func pipe(m link.Match) []link.Found {
	return []link.Found{{Text: link.Keyword("name")(m), Runs: m.Def.Children("transform")}}
}

// environmentKey matches env.filters["money"] = money.
var environmentKey = regexp.MustCompile(`\.(?:filters|globals|tests)\[["'](\w+)["']\]\s*=[^=]`)

// keys finds what the group of a pattern matches in the file.
func keys(pattern *regexp.Regexp) func(link.Match) []link.Found {
	return func(m link.Match) (found []link.Found) {
		content := m.Content()
		for _, at := range prefilter.Of(pattern).FindAllSubmatchIndex(content) {
			found = append(found, link.Found{Text: string(content[at[2]:at[3]]), Pos: uint32(at[2])})
		}
		return found
	}
}

var goFunctions = &link.Framework{
	Languages: []string{"Go"},
	Declares:  []link.Rule{{Top: true, Holds: "FuncMap", As: Function, Finds: funcMaps}},
}

var funcMapKey = regexp.MustCompile(`(?i:func|fn)\w*\["(\w+)"\]\s*=[^=]`)

// funcMaps finds the keys of each template.FuncMap{…}, and funcs["money"] = money.
func funcMaps(m link.Match) []link.Found {
	u, content, found := m.Def.Unit, m.Content(), keys(funcMapKey)(m)
	for id := range facts.ExprID(len(u.Exprs)) {
		at := m.Def.Site(id)
		if pos := int(at.Expr().Pos); at.Expr().Op == facts.OpItems && pos < len(content) && bytes.HasSuffix(content[:pos], []byte("FuncMap")) {
			found = append(found, pairs(m, at.List())...)
		}
	}
	return found
}
