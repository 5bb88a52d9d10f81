// Package mention finds a definition's name in text that the graph does not resolve: strings, templates and config files,
// and code that could not be read or bound.
//
// Invariant: it goes by the look of a line, so what it finds is a hint, and never the proof of a break.
package mention

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"ripple/graph/internal/comment"
	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/query"
	"ripple/graph/internal/source"
	"ripple/internal/data/change"
	"ripple/internal/data/impact"
)

const (
	// maxFiles bounds the source files, and apart from them the other files, that are read.
	maxFiles = 1500
	// maxLine is the length above which a line is data.
	maxLine = 400
)

// Mention is a line that may use a definition by its name.
type Mention struct {
	impact.Place
	// Qualified is true if the name of its type or module stands before it, as in "Cart.save".
	Qualified bool
}

// Find returns, for each definition, its mentions in the head.
func Find(ctx context.Context, head *query.Query, defs []eval.Def) ([][]Mention, error) {
	if len(defs) == 0 {
		return nil, nil
	}
	words := make([]source.Word, len(defs))
	for i, d := range defs {
		words[i] = source.NewWord(d.Name())
	}
	files, err := Candidates(ctx, head, words)
	if err != nil {
		return nil, err
	}
	byFile := make([]map[int][]Mention, len(files))
	err = head.Each(ctx, len(files), func(_ *eval.Eval, i int) {
		content, ok := head.Plain(files[i].Path).Read(nil)
		if !ok || len(content) >= change.MaxSize/8 {
			return
		}
		byFile[i] = map[int][]Mention{}
		var lines []string
		for j, word := range words {
			if !word.In(content) {
				continue
			}
			if lines == nil {
				lines = strings.Split(string(content), "\n")
			}
			f := head.File(files[i].Path)
			isSource := f != nil && !f.Hosted() // a component's markup is a template
			byFile[i][j] = inLines(files[i].Path, lines, defs[j], isSource)
		}
	})
	found := make([][]Mention, len(defs))
	for _, inFile := range byFile {
		for j, mentions := range inFile {
			found[j] = append(found[j], mentions...)
		}
	}
	return found, err
}

// InFile reports whether a file spells a name anywhere, be that in a comment.
func InFile(f *eval.File, name string) bool {
	content, _ := f.Read(nil) // a file that cannot be read spells nothing
	return source.NewWord(name).In(content)
}

// Candidates lists the source files that may hold one of the words, and all templates and config files.
func Candidates(ctx context.Context, head *query.Query, words []source.Word) ([]change.Entry, error) {
	sources := head.Files()
	held := make([]change.Entry, len(sources))
	err := head.Each(ctx, len(sources), func(_ *eval.Eval, i int) {
		if sources[i].MayHoldAny(words) {
			held[i] = sources[i].Entry
		}
	})
	held = slices.DeleteFunc(held, func(e change.Entry) bool { return e.Path == "" })
	others := slices.DeleteFunc(slices.Clone(head.Entries()), func(e change.Entry) bool {
		mayWire := isTemplate(e.Path) || isConfig(e.Path)
		return !e.Mode.IsFile() || !mayWire || head.File(e.Path) != nil
	})
	return append(held[:min(len(held), maxFiles)], others[:min(len(others), maxFiles)]...), err
}

func hasExtension(file, extensions string) bool {
	extension := path.Ext(file)
	return extension != "" && (strings.HasSuffix(extensions, extension) || strings.Contains(extensions, extension+" "))
}

func isTemplate(file string) bool {
	return hasExtension(file, ".html .htm .tmpl .tpl .gohtml .gotmpl .j2 .jinja .jinja2 .njk .hbs .mustache .ejs .pug .erb .haml .slim .twig .liquid "+
		".vue .svelte .astro .jsp .ftl .vm .cshtml .razor .xaml .fxml") && !isDocsOrData(file)
}

func isConfig(file string) bool {
	name := path.Base(file)
	return (hasExtension(file, ".json .yaml .yml .toml .ini .cfg .conf .xml .properties .env .tf .gradle .pro .sh .service") ||
		name == "Procfile" || name == "Dockerfile" || name == "Makefile" || strings.Contains(file, "META-INF/services/")) &&
		!strings.Contains(name, "lock") && !strings.Contains(name, "baseline") && !isDocsOrData(file)
}

// isDocsOrData reports whether a file lies where no program's wiring is kept.
func isDocsOrData(file string) bool {
	return liesIn(file, "docs", "doc", "testdata", "fixtures", "__snapshots__", "node_modules", "vendor", "locales", "dist")
}

// liesIn reports whether any folder above a file has one of some names.
func liesIn(file string, folders ...string) bool {
	for {
		folder, rest, isFolder := strings.Cut(file, "/")
		if !isFolder || slices.Contains(folders, folder) {
			return isFolder
		}
		file = rest
	}
}

func inLines(file string, lines []string, d eval.Def, isSource bool) (found []Mention) {
	word := source.NewWord(d.Name())
	for i, line := range lines {
		if len(line) > maxLine || !word.In([]byte(line)) || !strings.Contains(line, d.Name()) || comment.Is(line) {
			continue
		}
		if qualified := isQualified(line, d); mayUse(line, d, file, isSource, qualified) {
			found = append(found, Mention{impact.Place{File: file, Line: i + 1, Side: change.New}, qualified})
		}
	}
	return found
}

// mayUse reports whether a line that holds a definition's name may use it by that name. A common word needs more signs.
func mayUse(line string, d eval.Def, file string, isSource, qualified bool) bool {
	name := d.Name()
	holdsTemplate := isTemplate(file) || strings.Contains(line, "{{ ."+name) || strings.Contains(line, "{{."+name)
	switch {
	case holdsTemplate && namesTemplate(line, name):
		return false
	case holdsTemplate && strings.Contains(line, "@{{"+name+"}"): // a variable of Thymeleaf's link: @{{ownerId}/pets(ownerId=…)}
		return false
	case holdsTemplate && inPlaceholder(line, name): // {{ cart.total }}
		return Distinctive(name) || isOnOwner(line, d) || !query.IsMember(d) && (strings.Contains(line, "."+name) || strings.Contains(line, name+"("))
	case d.Kind() == facts.Field: // its name is also a key in every piece of data
		return false
	case isSource: // getattr(cart, "total")
		isUnusual := Distinctive(name) && !isTestTitle(line) && !isTextKey(line, name)
		return isQuoted(line, name) && (isUnusual || qualified || usesReflection(line))
	case Distinctive(name) || qualified:
		return true
	}
	// handler: total
	isValue := !isTemplate(file) && strings.HasSuffix(strings.TrimRight(line, "\"', \r"), name)
	return isValue && slices.ContainsFunc([]string{"handler", "callback", "function", "method", "class", "task", "entry"},
		func(key string) bool { return strings.Contains(strings.ToLower(line), key) })
}

// namesTemplate reports whether a line spells a name only as that of a template's file: {% include "parts/cart_total.html" %}.
func namesTemplate(line, name string) bool {
	_, after, _ := strings.Cut(line, name)
	rest, _, _ := strings.Cut(strings.ReplaceAll(after, "'", `"`), `"`)
	return strings.HasPrefix(rest, ".") && isTemplate(name+rest) && !strings.Contains(after, name)
}

// isOnOwner reports whether a template asks for a member of what is named like its type, or of no name at all.
// So {{ cart.total }} and {{ .Total }} may be Cart's, but <%= @invite.email %> is not Reader's.
func isOnOwner(line string, d eval.Def) bool {
	owner, _, _ := strings.Cut(strings.ToLower(query.Name(d)), ".")
	before, _, found := strings.Cut(line, "."+d.Name())
	if !found {
		return strings.Contains(line, d.Name()+"(")
	}
	receiver := strings.ToLower(before[strings.LastIndexFunc(before, func(r rune) bool { return !unicode.IsLetter(r) })+1:])
	return strings.Contains(owner, receiver) || strings.HasSuffix(receiver, owner)
}

func inPlaceholder(line, name string) bool {
	before, _, _ := strings.Cut(line, name)
	return slices.ContainsFunc([][2]string{{"{{", "}}"}, {"{%", "%}"}, {"<%", "%>"}, {"${", "}"}}, func(marks [2]string) bool {
		at := strings.LastIndex(before, marks[0])
		return at >= 0 && !strings.Contains(before[at:], marks[1])
	})
}

// isQuoted reports whether a line has a string that is the name, or a path that ends in it. Prose does not count.
func isQuoted(line, name string) bool {
	for _, quote := range []string{`"`, "'", "`"} {
		parts := strings.Split(line, quote)
		for i := 1; i < len(parts)-1; i += 2 {
			rest, ends := strings.CutSuffix(parts[i], name)
			isPath := rest != "" && !strings.Contains(rest, " ") && strings.ContainsAny(rest[len(rest)-1:], ".:#@$")
			if ends && (rest == "" || isPath) {
				return quote != "`" || strings.ContainsAny(parts[i-1], "(=[")
			}
		}
	}
	return false
}

var translates = regexp.MustCompile(`(?:\bi18nKey=\{?|(?:\bt|\b_|gettext|\btrans|\btranslate)\(\s*)['"]$`)

// isTextKey reports whether a name is the key of a translation, as in t("uploadImage").
func isTextKey(line, name string) bool {
	before, _, _ := strings.Cut(line, name)
	return translates.MatchString(before)
}

// isTestTitle reports whether a line's string is the title of a test.
func isTestTitle(line string) bool {
	line = strings.TrimSpace(line)
	return slices.ContainsFunc([]string{"describe(", "it(", "test(", "t.Run(", "b.Run(", "@DisplayName("}, func(call string) bool { return strings.HasPrefix(line, call) })
}

func usesReflection(line string) bool {
	return slices.ContainsFunc([]string{"getattr(", "hasattr(", "patch.object(", "ByName(", "getMethod(", "getDeclaredMethod(", "GetMethod(", "spyOn(", "send(", `"](`, `'](`},
		func(call string) bool { return strings.Contains(line, call) })
}

func isQualified(line string, d eval.Def) bool {
	scope, _, isMember := strings.Cut(query.Name(d), ".")
	scopes := []string{scope}
	if file := d.Unit.Source.Path; !isMember {
		scopes = []string{strings.TrimSuffix(path.Base(file), path.Ext(file)), path.Base(path.Dir(file))}
	}
	for _, scope := range scopes {
		for _, separator := range []string{".", ":", "::", "#", "@"} {
			if scope != "." && strings.Contains(line, scope+separator+d.Name()) {
				return true
			}
		}
	}
	return false
}

// Distinctive reports whether a name is made of several words, so that it is unlikely to turn up by chance.
func Distinctive(name string) bool {
	const minLength = 6
	inner := strings.Trim(name, "_$#")
	if len(inner) < minLength || strings.HasSuffix(name, "__") {
		return false
	}
	isCamelCase := strings.ContainsFunc(inner[1:], unicode.IsUpper) && strings.ContainsFunc(inner, unicode.IsLower)
	return isCamelCase || strings.Contains(inner, "_")
}
