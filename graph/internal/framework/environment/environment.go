// Package environment describes environment variables, from both ends: the code that reads one, and the files that set it.
//
// Either end can be renamed under the other, so each declares in a namespace of its own and uses that of the other.
// A variable may also be set or read outside the repository, so no loss is more than a warning.
package environment

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/keys"
	"ripple/graph/internal/link"
	"ripple/graph/internal/prefilter"
)

var (
	// Variable holds what the program reads, such as SMTP_HOST. A link is Optional if its read has a default.
	Variable = &link.Namespace{
		Name: "environment variable", Passive: true, Replaces: readsFor, Spellings: anyCase,
		Lost: "the code no longer reads the environment variable %q, but it is still set here", Doubt: "a library or a script may read it",
		Leftover: true,
	}
	// Provided holds what samples, images and deployments set.
	Provided = &link.Namespace{
		Name: "environment entry", Passive: true, Spellings: anyCase, Replaces: func(gone, other, _ string) bool { return gone == other },
		Lost: "the environment variable %q is no longer set, but is still read here", Doubt: "it may be set outside the repository",
	}
)

// readsFor is false where a file is named for one service, as deploy/cart.yaml is for src/cart, and only another reads the variable now.
func readsFor(gone, other, user string) bool {
	service := "/" + strings.TrimSuffix(path.Base(user), path.Ext(user)) + "/"
	return !strings.Contains("/"+gone, service) || strings.Contains("/"+other, service)
}

func anyCase(name string) []string { return []string{name, strings.ToLower(name)} }

var (
	envFile    = regexp.MustCompile(`/(?:\.env(?:[.-][\w.-]+)?|[\w.-]+\.env|env\.(?:example|sample))$`)
	deployment = regexp.MustCompile(`(?i)(?:compose[^/]*|/(?:k8s|kube[\w-]*|kustomize|manifests?|deploy\w*)/.*|deployment[^/]*)\.ya?ml$`)
	dockerfile = regexp.MustCompile(`Dockerfile[^/]*$`)
	springFile = regexp.MustCompile(`/(?:application|bootstrap)[\w-]*\.(?:ya?ml|properties)$|\.prisma$`)
)

var (
	reads = []link.Rule{
		{Call: "getenv LookupEnv GetEnvironmentVariable env", Finds: call},
		{Call: "get fetch var var_os getOrThrow str bool int float list url db json", Holds: holders, If: isOnEnvironment, Finds: call},
		{Call: "*Env *_env *EnvOrDefault *EnvVar", Holds: holders + " Getenv getenv LookupEnv", Finds: wrapper},
		{Read: "*", Holds: holders, If: isOnEnvironment, Finds: member},
		{Top: true, Holds: holders, Finds: subscripts},
		{Define: "*", On: facts.Field, Extends: "BaseSettings", Holds: "BaseSettings", Finds: settingsField},
		{Text: true, File: springFile, Finds: placeholders},
		{Text: true, File: deployment, Finds: placeholders},
	}
	entries = []link.Rule{
		{Text: true, File: envFile, Finds: link.Keys(func(_ link.Match, key keys.Key) string { return ifVariable(key.Name) })},
		{Text: true, File: deployment, Finds: deployed},
		{Text: true, File: dockerfile, Finds: inImage},
	}
)

// Framework holds the rows.
var Framework = &link.Framework{
	Declares: slices.Concat(as(Variable, reads), as(Provided, entries)),
	Uses:     slices.Concat(as(Provided, reads), as(Provided, copies), as(Variable, entries)),
}

// copies reads config.SMTP_HOST, where a module has copied the environment. It may as well be a constant, so it declares nothing.
var copies = []link.Rule{
	{Read: "*", Holds: "config", If: func(m link.Match) bool { return m.Receiver().Name() == "config" }, Finds: member},
}

func as(in *link.Namespace, rules []link.Rule) []link.Rule {
	rules = slices.Clone(rules)
	for i := range rules {
		rules[i].As, rules[i].Unsure = in, link.Always
	}
	return rules
}

const holders link.Words = "env ENV environ _ENV configService Environment"

var variableName = regexp.MustCompile(`^[A-Z][A-Z0-9_]+$`)

func ifVariable(name string) string {
	if !variableName.MatchString(name) {
		return ""
	}
	return name
}

func isOnEnvironment(m link.Match) bool { return holders.Has(m.Receiver().Name()) }

func call(m link.Match) []link.Found {
	_, hasKeyword := m.Keyword("default")
	hasDefault := hasKeyword || len(m.Args()) > 1 && m.Word != "Getenv" || link.Words("LookupEnv var_os").Has(m.Word)
	name := ifVariable(link.Arg(0, "key")(m))
	return []link.Found{{Text: name, Optional: name != "" && (hasDefault || isGuarded(m, m.Site.Expr().Pos, m.Site.Expr().End))}}
}

// wrapper reads a project's own helper, such as mustMapEnv(&addr, "CART_ADDR") or getEnv("PORT", "80").
func wrapper(m link.Match) []link.Found {
	if word := strings.ToLower(m.Word); strings.Contains(word, "set") || strings.HasPrefix(word, "put") || strings.HasPrefix(word, "stub") {
		return nil
	}
	for i := range m.Args() {
		if name := ifVariable(link.Arg(i, "")(m)); name != "" {
			hasDefault := i+1 < len(m.Args()) || strings.Contains(strings.ToLower(m.Word), "bool")
			return []link.Found{{Text: name, Optional: hasDefault || isGuarded(m, m.Site.Expr().Pos, m.Site.Expr().End)}}
		}
	}
	return nil
}

// member reads process.env.PORT.
func member(m link.Match) []link.Found {
	pos, name := m.Site.Expr().Pos, ifVariable(m.Word)
	return []link.Found{{Text: name, Optional: name != "" && isGuarded(m, pos, pos+uint32(len(name)))}}
}

var subscript = regexp.MustCompile(`(?:\benviron|ENV|\benv)\[\s*['"]([A-Z][A-Z0-9_]+)['"]\s*\]( =[^=])?`)

// subscripts reads os.environ["PORT"] and ENV["PORT"] from the text, since the facts keep no index that nothing is done with.
func subscripts(m link.Match) (found []link.Found) {
	if !m.Def.Unit.Source.Hosted() && !strings.Contains(strings.ToLower(m.Def.Unit.Text), "env") {
		return nil
	}
	content := m.Content()
	for _, at := range prefilter.Of(subscript).FindAllSubmatchIndex(content) {
		if isAssigned := at[4] >= 0; !isAssigned && !isCommented(content, at[0]) {
			found = append(found, link.Found{Text: string(content[at[2]:at[3]]), Pos: uint32(at[2]), Optional: isGuarded(m, uint32(at[0]), uint32(at[1]))})
		}
	}
	return found
}

var (
	fallback  = regexp.MustCompile(`^[\s)]*(?:\|\||\?\?|\?[\s:]|&&|or\b|[!=]=|\.(?:unwrap_or|ok\(|is_ok|is_err|presen|blank|nil\?|map\(|or_else)|\{|do\b|;\s*\w+\s*[!=]=)`)
	condition = regexp.MustCompile(`\b(?:if|unless|elif|elsif|Or|match)\b|!!|^\s*(?:#|//|\*)`)
	comment   = regexp.MustCompile(`^\s*(?:#|//|\*)`)
)

func lineUpTo(content []byte, pos int) []byte {
	const maxLine = 200
	start := pos
	for start > 0 && pos-start < maxLine && content[start-1] != '\n' {
		start--
	}
	return content[start:pos]
}

func isCommented(content []byte, pos int) bool { return comment.Match(lineUpTo(content, pos)) }

// isGuarded reports whether the code around a read copes with its absence: process.env.PORT ?? 80, or if ENV["DEBUG"].
func isGuarded(m link.Match, start, end uint32) bool {
	content := m.Content()
	if int(end) > len(content) || start > end {
		return false
	}
	return fallback.Match(content[end:]) || condition.Match(lineUpTo(content, int(start)))
}

// settingsField reads a field of pydantic's BaseSettings.
func settingsField(m link.Match) []link.Found {
	if decl := m.Def.Decl(); decl.Type != 0 && !strings.HasPrefix(m.Word, "_") {
		content := m.Content()
		return []link.Found{{Text: strings.ToUpper(m.Word), Optional: slices.Contains(content[min(int(decl.Pos), len(content)):min(int(decl.End), len(content))], '=')}}
	}
	return nil
}

var placeholder = regexp.MustCompile(`(?:\$\{|env\(")([A-Z][A-Z0-9_]+)(:?\?|[:-])?`)

// placeholders reads ${PORT}, ${PORT:80} and Prisma's env("URL").
func placeholders(m link.Match) (found []link.Found) {
	content := m.Content()
	for _, at := range placeholder.FindAllSubmatchIndex(content, -1) {
		if hasDefault := at[4] >= 0 && content[at[5]-1] != '?'; !isCommented(content, at[0]) {
			found = append(found, link.Found{Text: string(content[at[2]:at[3]]), Pos: uint32(at[2]), Optional: hasDefault})
		}
	}
	return found
}

// deployed reads the environment of a Compose service or a Kubernetes container. A file that is a template has none.
func deployed(m link.Match) (found []link.Found) {
	all, ok := keys.Read(m.Path(), m.Content())
	if !ok {
		return []link.Found{{Text: link.Unreadable}}
	}
	images := map[string]string{}
	for _, key := range all {
		if service, isImage := strings.CutSuffix(key.Path, ".image"); isImage {
			images[service] = key.Value
		}
	}
	for _, key := range all {
		name := key.Name
		switch {
		case strings.HasSuffix(key.Path, "environment") && name == "", strings.HasSuffix(key.Path, "env.name"):
			name, _, _ = strings.Cut(key.Value, "=")
		case !strings.HasSuffix(key.Path, "environment."+name) && key.Path != "data."+name:
			continue
		}
		service, _, _ := strings.Cut(key.Path, ".environment")
		found = append(found, link.Found{Text: ifVariable(name), Pos: key.Pos, Optional: isReadByImage(name, images[service])})
	}
	return found
}

// isReadByImage reports whether a variable is named for its service's image, as POSTGRES_DB is for postgres:18.
func isReadByImage(variable, image string) bool {
	program, _, _ := strings.Cut(variable, "_")
	return image != "" && strings.HasPrefix(image[strings.LastIndexByte(image, '/')+1:], strings.ToLower(program))
}

var imageVariable = regexp.MustCompile(`(?m)^ENV\s+([A-Z][A-Z0-9_]+)`)

func inImage(m link.Match) (found []link.Found) {
	content := m.Content()
	for _, at := range imageVariable.FindAllSubmatchIndex(content, -1) {
		found = append(found, link.Found{Text: string(content[at[2]:at[3]]), Pos: uint32(at[2])})
	}
	return found
}
