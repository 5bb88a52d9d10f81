package check

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/comment"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

const (
	// maxMentions is how many mentions of one name are reported.
	maxMentions = 5
	// maxMentionFiles bounds the source files, and apart from them the other files, that are read.
	maxMentionFiles = 1500
	// maxMentionLine is the length above which a line is data.
	maxMentionLine = 400
)

// findMentions reports a deleted name that lives on in a string, a template or a config file.
func findMentions(p *pass) error {
	gone := p.symbols(func(s changed.Symbol) bool {
		was := s.Before
		return was.Ok() && (!s.After.Ok() || s.After.Name() != was.Name()) && !query.IsTest(was) && !was.Is(facts.Constructor|facts.Override) &&
			(was.Kind() == facts.Function || was.Kind() == facts.Type || was.Kind() == facts.Field) && !was.Parent().Around(facts.Function).Ok()
	})
	if len(gone) == 0 {
		return nil
	}
	files, err := p.mentionFiles(gone)
	if err != nil {
		return err
	}
	found := make([][]mention, len(files))
	err = p.Head.Each(p.ctx, len(files), func(_ *eval.Eval, i int) {
		if content, err := p.Change.Head.Read(files[i], nil); err == nil && len(content) < change.MaxSize/8 {
			found[i] = mentionsIn(files[i].Path, content, gone, p.Head.File(files[i].Path) != nil)
		}
	})
	reported, declared := map[changed.Symbol]int{}, map[changed.Symbol]bool{}
	for _, m := range slices.Concat(found...) {
		if _, known := declared[m.of]; !known {
			declared[m.of] = p.hasNamesake(m.of)
		}
		if reported[m.of] < maxMentions && (!declared[m.of] || m.qualified && p.goneFromHome(m.of)) {
			reported[m.of]++
			p.report(false, m.at, m.of, "%s, but its name lives on here, so it may be used dynamically", fate(m.of))
		}
	}
	return err
}

// goneFromHome reports whether the place that a symbol was in has nothing of its name left, not even by inheritance.
func (p *pass) goneFromHome(s changed.Symbol) bool {
	if s.Before.Kind() != facts.Type {
		if home := p.homeOf(s); home.Ok() {
			return p.head.Member(home.Site(0), eval.Instance(home), s.Before.Name(), 0).Status != eval.Found
		}
	}
	u := p.Head.Whole(s.Before.Unit.Source.Path)
	return u == nil || len(u.Top(s.Before.Name())) == 0
}

// mentionFiles lists the source files that may hold one of the names, and all templates and config files.
func (p *pass) mentionFiles(gone []changed.Symbol) ([]change.Entry, error) {
	var words []source.Word
	for _, s := range gone {
		words = append(words, source.NewWord(s.Before.Name()))
	}
	sources := p.Head.Files()
	held := make([]change.Entry, len(sources))
	err := p.Head.Each(p.ctx, len(sources), func(_ *eval.Eval, i int) {
		if len(sources[i].MayHold(words)) > 0 {
			held[i] = sources[i].Entry
		}
	})
	held = slices.DeleteFunc(held, func(e change.Entry) bool { return e.Path == "" })
	others := slices.DeleteFunc(slices.Clone(p.Head.Entries()), func(e change.Entry) bool {
		return !e.Mode.IsFile() || !isTemplate(e.Path) && !isConfig(e.Path) || p.Head.File(e.Path) != nil
	})
	return append(held[:min(len(held), maxMentionFiles)], others[:min(len(others), maxMentionFiles)]...), err
}

func hasExtension(file, extensions string) bool {
	return path.Ext(file) != "" && strings.Contains(extensions+" ", path.Ext(file)+" ")
}

func isTemplate(file string) bool {
	return hasExtension(file, ".html .htm .tmpl .tpl .gohtml .gotmpl .j2 .jinja .jinja2 .njk .hbs .mustache .ejs .pug .erb .haml .slim .twig .liquid "+
		".vue .svelte .astro .jsp .ftl .vm .cshtml .razor .xaml .fxml") && !isAside(file)
}

func isConfig(file string) bool {
	name := path.Base(file)
	return (hasExtension(file, ".json .yaml .yml .toml .ini .cfg .conf .xml .properties .env .tf .gradle .pro .sh .service") ||
		name == "Procfile" || name == "Dockerfile" || name == "Makefile" || strings.Contains(file, "META-INF/services/")) &&
		!strings.Contains(name, "lock") && !strings.Contains(name, "baseline") && !isAside(file)
}

// isAside reports whether a file lies where no program's wiring is kept.
func isAside(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool {
		return slices.Contains([]string{"docs", "doc", "testdata", "fixtures", "__snapshots__", "node_modules", "vendor", "locales", "dist"}, dir)
	})
}

// mention is a name in a place that the graph does not resolve.
type mention struct {
	of changed.Symbol
	at impact.Place
	// qualified is true if the name of its type or module stands before it.
	qualified bool
}

func mentionsIn(file string, content []byte, gone []changed.Symbol, isSource bool) (found []mention) {
	var lines []string
	for _, s := range gone {
		word := source.NewWord(s.Before.Name())
		if !word.In(content) {
			continue
		}
		if lines == nil {
			lines = strings.Split(string(content), "\n")
		}
		for i, line := range lines {
			if len(line) > maxMentionLine || !word.In([]byte(line)) || !strings.Contains(line, s.Before.Name()) || comment.Is(line) {
				continue
			}
			qualified := isQualified(line, s.Before)
			if namesIn(line, s.Before, file, isSource, qualified) {
				found = append(found, mention{s, impact.Place{File: file, Line: i + 1, Side: change.New}, qualified})
			}
		}
	}
	return found
}

// namesIn reports whether a line that holds a definition's name may use it by that name. A common word needs more signs.
func namesIn(line string, d eval.Def, file string, isSource, qualified bool) bool {
	name := d.Name()
	switch {
	case inPlaceholder(line, name) && (isTemplate(file) || strings.Contains(line, "{{ ."+name) || strings.Contains(line, "{{."+name)):
		return distinctive(name) || strings.Contains(line, "."+name) || strings.Contains(line, name+"(")
	case d.Kind() == facts.Field:
		return false
	case isSource:
		return quoted(line, name) && (distinctive(name) && !isLabel(line) || qualified || reflects(line))
	}
	return distinctive(name) || qualified || !isTemplate(file) && slices.ContainsFunc([]string{"handler", "callback", "function", "method", "class", "task", "entry"},
		func(key string) bool {
			return strings.Contains(strings.ToLower(line), key) && strings.HasSuffix(strings.TrimRight(line, "\"', \r"), name)
		})
}

func inPlaceholder(line, name string) bool {
	before, _, _ := strings.Cut(line, name)
	return slices.ContainsFunc([][2]string{{"{{", "}}"}, {"{%", "%}"}, {"<%", "%>"}, {"${", "}"}}, func(marks [2]string) bool {
		at := strings.LastIndex(before, marks[0])
		return at >= 0 && !strings.Contains(before[at:], marks[1])
	})
}

// quoted reports whether a line has a string that is the name, or a path that ends in it. Prose does not count.
func quoted(line, name string) bool {
	for _, quote := range []string{`"`, "'", "`"} {
		parts := strings.Split(line, quote)
		for i := 1; i < len(parts)-1; i += 2 {
			rest, ends := strings.CutSuffix(parts[i], name)
			if ends && (rest == "" || !strings.Contains(rest, " ") && strings.ContainsAny(rest[len(rest)-1:], ".:#@$")) {
				return quote != "`" || strings.ContainsAny(parts[i-1], "(=[")
			}
		}
	}
	return false
}

// isLabel reports whether a line's string is the title of a test.
func isLabel(line string) bool {
	line = strings.TrimSpace(line)
	return slices.ContainsFunc([]string{"describe(", "it(", "test(", "t.Run(", "b.Run(", "@DisplayName("}, func(call string) bool { return strings.HasPrefix(line, call) })
}

func reflects(line string) bool {
	return slices.ContainsFunc([]string{"getattr(", "hasattr(", "patch.object(", "ByName(", "getMethod(", "getDeclaredMethod(", "GetMethod(", "spyOn(", "send(", `"](`, `'](`},
		func(call string) bool { return strings.Contains(line, call) })
}

func isQualified(line string, d eval.Def) bool {
	home, _, isMember := strings.Cut(query.Name(d), ".")
	homes := []string{home}
	if file := d.Unit.Source.Path; !isMember {
		homes = []string{strings.TrimSuffix(path.Base(file), path.Ext(file)), path.Base(path.Dir(file))}
	}
	for _, home := range homes {
		for _, separator := range []string{".", ":", "::", "#", "@"} {
			if home != "." && strings.Contains(line, home+separator+d.Name()) {
				return true
			}
		}
	}
	return false
}

// distinctive reports whether a name is made of several words, so that it is unlikely to turn up by chance.
func distinctive(name string) bool {
	const minLength = 6
	inner := strings.Trim(name, "_$#")
	return len(inner) >= minLength && !strings.HasSuffix(name, "__") &&
		(strings.Contains(inner, "_") || strings.ContainsFunc(inner[1:], unicode.IsUpper) && strings.ContainsFunc(inner, unicode.IsLower))
}
