// Package setting describes the settings that a framework loads from files: Django's, Spring's, Laravel's and .NET's.
//
// Most of these can also come from the environment or from a library's defaults, so their loss is a warning.
package setting

import (
	"path"
	"regexp"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/keys"
	"ripple/graph/internal/link"
)

var (
	// Setting holds what the files declare, such as auth.header-name or SHOP_TITLE.
	Setting = &link.Namespace{
		Name: "setting", Passive: true, Normalise: normal, Spellings: spellings, Replaces: replaces,
		Doubt: "the environment or a library's defaults may supply it",
	}
	// Bound holds the settings that the fields of a class are filled from. The files' keys use them.
	Bound = &link.Namespace{
		Name: "bound setting", Passive: true, ReadIn: Setting, Leftover: true, Normalise: normal, Spellings: spellings,
		Lost: "no field is bound to the setting %q now, but it is still set here", Doubt: "other code may read it",
	}
)

func normal(name string) string { return link.Loosely(strings.ReplaceAll(name, ":", ".")) }

func spellings(name string) []string { return link.AnyCase(strings.ReplaceAll(name, ":", ".")) }

var profile = regexp.MustCompile(`^application-|^appsettings\.\w+\.json$`)

// replaces is false for the file of another profile or another program.
func replaces(gone, other, user string) bool {
	isOtherProfile := gone != other && profile.MatchString(path.Base(other))
	return !isOtherProfile && (path.Dir(gone) == path.Dir(other) || !link.IsAsNear(other, gone, user))
}

func pathOf(_ link.Match, key keys.Key) string {
	if key.Name == "" {
		return ""
	}
	return key.Path
}

// withDefault reads a name that a call is given, which is optional if a default follows it.
func withDefault(position int) func(link.Match) []link.Found {
	return func(m link.Match) []link.Found {
		return []link.Found{{Text: link.Arg(position, "")(m), Optional: len(m.Args()) > position+1}}
	}
}

// Django holds the rows for settings.py.
var Django = &link.Framework{
	Languages: []string{"Python"},
	Declares:  []link.Rule{{Top: true, File: regexp.MustCompile(`/settings(?:/[^/]+|_\w+)?\.py$`), As: Setting, Finds: constants}},
	Uses: []link.Rule{
		{Read: "django.conf.settings.*", As: Setting, Name: link.Word, Unsure: mayHaveDefault},
		{Call: "getattr", If: isOfSettings, As: Setting, Finds: withDefault(1), Unsure: link.Always},
	},
}

func constants(m link.Match) (found []link.Found) {
	for d := range (eval.Def{Unit: m.Def.Unit}).AllChildren() {
		if name := d.Name(); name == strings.ToUpper(name) && name != "*" {
			found = append(found, link.Found{Text: name, Pos: d.Decl().Pos})
		}
	}
	return found
}

func isOfSettings(m link.Match) bool { return len(m.Args()) > 1 && m.Args()[0].Name() == "settings" }

// builtIn fits the settings of django.conf.global_settings, and some more.
var builtIn = regexp.MustCompile(`^(?:ADMINS|ALLOWED_HOSTS|APPEND_SLASH|AUTH|CACHE|CSRF|DATA|DATE|DEBUG|DECIMAL|DEFAULT|EMAIL|FILE|FIRST|FORCE|FORM|` +
	`INSTALLED|INTERNAL|LANGUAGE|LOCALE|LOG|MANAGERS|MEDIA|MESSAGE|MIDDLEWARE|MIGRATION|PASSWORD|SECRET_KEY|SECURE|SERVER_EMAIL|SESSION|SHORT|` +
	`STATIC|STORAGES|TEMPLATES|TEST|TIME|USE_|WSGI|X_FRAME)`)

// mayHaveDefault also knows a file that asks first, as in hasattr(settings, "SHOP_TITLE").
func mayHaveDefault(m link.Match) bool {
	return builtIn.MatchString(m.Word) || strings.Contains(m.Def.Unit.Text, "hasattr") || m.Def.IsTest()
}

var springFile = regexp.MustCompile(`/(?:application|bootstrap)[\w-]*\.(?:ya?ml|properties)$`)

// Spring holds the rows for application.yml and application.properties.
var Spring = &link.Framework{
	Languages: []string{"Java", "Kotlin"},
	Declares: []link.Rule{
		{Text: true, File: springFile, As: Setting, Finds: link.Keys(pathOf)},
		{Decorator: "ConfigurationProperties", On: facts.Type, As: Bound, Finds: boundFields},
	},
	Uses: []link.Rule{
		{String: true, As: Setting, Finds: inString, Unsure: link.Always},
		{Call: "getProperty getRequiredProperty", As: Setting, Finds: withDefault(0), Unsure: link.Always},
		{Decorator: "ConfigurationProperties", On: facts.Type, As: Setting, Finds: boundFields, Unsure: link.Always},
		{Text: true, File: springFile, As: Setting, Finds: inFile, Unsure: link.Always},
		{Text: true, File: springFile, As: Bound, Finds: link.Keys(pathOf), Unsure: link.Always},
	},
}

var placeholder = regexp.MustCompile(`\$\{([a-z][\w.-]*)([:}])`)

func placeholders(text string, start uint32) (found []link.Found) {
	for _, at := range placeholder.FindAllStringSubmatchIndex(text, -1) {
		found = append(found, link.Found{Text: text[at[2]:at[3]], Pos: start + uint32(at[2]), Optional: text[at[4]] == ':'})
	}
	return found
}

func inString(m link.Match) []link.Found {
	if !strings.Contains(m.Site.Name(), "${") {
		return nil
	}
	return placeholders(m.Site.Name(), m.Site.Expr().Pos)
}

func inFile(m link.Match) []link.Found { return placeholders(string(m.Content()), 0) }

func boundFields(m link.Match) (found []link.Found) {
	prefix := link.Or(link.Arg(0, "prefix value"))(m)
	for _, field := range m.AllMembers(m.Def) {
		if field.Kind() == facts.Field && prefix != "" && field.Unit == m.Def.Unit {
			name := prefix + "." + strings.ReplaceAll(link.Snake(field.Name()), "_", "-")
			found = append(found, link.Found{Text: name, Pos: field.Decl().Pos})
		}
	}
	return found
}

// Laravel holds the rows for config/*.php.
var Laravel = &link.Framework{
	Languages: []string{"PHP"},
	Declares:  []link.Rule{{Top: true, File: regexp.MustCompile(`/config/([\w-]+)\.php$`), As: Setting, Finds: link.ReturnedKeys(link.FileGroup(1))}},
	Uses: []link.Rule{
		{Call: "config", As: Setting, Finds: withDefault(0), Unsure: link.Always},
		{Call: "get string integer boolean", If: isOnConfig, As: Setting, Finds: withDefault(0), Unsure: link.Always},
	},
}

func isOnConfig(m link.Match) bool { return strings.EqualFold(m.Receiver().Name(), "config") }

// DotNet holds the rows for appsettings.json.
var DotNet = &link.Framework{
	Languages: []string{"C#"},
	Declares: []link.Rule{{
		Text: true, File: regexp.MustCompile(`/appsettings(?:\.\w+)?\.json$`), As: Setting,
		Finds: link.Keys(func(_ link.Match, key keys.Key) string { return strings.ReplaceAll(key.Path, ".", ":") }),
	}},
	Uses: []link.Rule{
		{Call: "GetConnectionString", As: Setting, Name: link.Join(link.Text("ConnectionStrings:"), link.Arg(0, "name")), Unsure: link.Always},
		{Call: "GetSection GetRequiredSection GetValue", As: Setting, Finds: section, Unsure: link.Always},
		{Top: true, Holds: "Configuration configuration _configuration config _config", As: Setting, Finds: indexed, Unsure: link.Always},
	},
}

// section reads GetSection("Mail").GetValue<int>("Port").
func section(m link.Match) []link.Found {
	found := withDefault(0)(m)
	if outer := link.OnChain("GetSection GetRequiredSection", link.Arg(0, ""))(m); outer != "" {
		found[0].Text = outer + ":" + found[0].Text
	}
	return found
}

var index = regexp.MustCompile(`(?m)^[^/\n]*?[Cc]onfig(?:uration)?\["([\w:.-]+)"\]\s*(\?\?\s*[^t\s])?`)

// indexed reads Configuration["Mail:Host"] from the text, since the facts keep no index that nothing is done with.
func indexed(m link.Match) (found []link.Found) {
	if !strings.Contains(m.Def.Unit.Text, "onfig") {
		return nil
	}
	content := m.Content()
	for _, at := range index.FindAllSubmatchIndex(content, -1) {
		found = append(found, link.Found{Text: string(content[at[2]:at[3]]), Pos: uint32(at[2]), Optional: at[4] >= 0})
	}
	return found
}
