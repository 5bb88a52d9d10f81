// Package translation describes the keys of translations: those of Rails, Laravel, Symfony, Spring, i18next, vue-i18n,
// next-intl, go-i18n and their like.
//
// The source locale declares, since the others lag behind it. That is English if there is such a file.
package translation

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/host/keys"
	"ripple/graph/internal/link"
)

// Key holds names such as menu.unseen.
var Key = &link.Namespace{
	Name: "translation key", Passive: true, Normalise: withoutPlural, Replaces: link.IsAsNear, Doubt: "the key itself, or a library's text, may be shown",
	Spellings: func(name string) []string {
		return []string{link.LastPart(strings.TrimRight(withoutPlural(name), "."))}
	},
}

// withoutPlural returns items for i18next's items_one.
func withoutPlural(key string) string {
	if at := strings.LastIndexByte(key, '_'); at > 0 && link.Words("zero one two few many other").Has(key[at+1:]) {
		return key[:at]
	}
	return key
}

var (
	// The group is the locale, which names a file or a folder, or follows Symfony's "messages.".
	localeFile = regexp.MustCompile(`/(?:_?locales?|langs?|languages?|i18n|l10n|translations?|messages)/(?:[\w-]+/)*?(?:\w+\.)?` +
		`([a-z]{2}(?:[_-][A-Za-z]{2,4})?)(?:/[\w/.-]+)?\.(?:json|ya?ml|po)$`)
	bundleFile = regexp.MustCompile(`(?i)/(?:i18n/\w+?|\w*messages)(?:_en)?\.properties$`)
	phpFile    = regexp.MustCompile(`/lang/([a-z]{2}(?:[_-]\w+)?)/([\w/-]+)\.php$`)
)

// Framework holds the rows that many libraries share.
var Framework = &link.Framework{
	Declares: []link.Rule{
		{Text: true, File: localeFile, If: isSource, As: Key, Finds: link.Keys(keyOf)},
		{Text: true, File: bundleFile, If: isBaseBundle, As: Key, Finds: link.Keys(keyOf)},
	},
	Uses: []link.Rule{
		{Call: "t $t tc $tc ts Ts t! translate instant trans trans_choice __ _ $_ gettext getMessage lang", As: Key, Finds: call},
		{Field: "i18nKey keypath", As: Key, Name: link.Itself, Unsure: link.Always},
	},
}

// Laravel holds the rows for lang/en/*.php.
var Laravel = &link.Framework{
	Languages: []string{"PHP"},
	Declares:  []link.Rule{{Top: true, File: phpFile, If: isSource, As: Key, Finds: link.ReturnedKeys(link.FileGroup(2))}},
}

// Rails holds the rows for the helpers that take a symbol, as l(:label_home).
var Rails = &link.Framework{
	Languages: []string{"Ruby"},
	Uses:      []link.Rule{{Call: "l", As: Key, Finds: call}},
}

func isSource(m link.Match) bool {
	locale, file := m.File[1], "/"+m.Path()
	at := strings.Index(file, m.File[0]) + localeIn(m.File[0], locale)
	for _, english := range []string{"en", "en-US", "en_US", "en-us", "en-GB", "en_GB"} {
		if m.Plain(file[1:at]+english+file[at+len(locale):]) != nil {
			return english == locale
		}
	}
	return true
}

// localeIn returns where a locale stands in a path, as a whole folder or name.
func localeIn(file, locale string) int {
	for _, form := range []string{"/" + locale + "/", "/" + locale + ".", "." + locale + "."} {
		if at := strings.Index(file, form); at >= 0 {
			return at + 1
		}
	}
	return 1
}

var translatedBundle = regexp.MustCompile(`_[a-z]{2}(?:_[A-Z]{2})?\.properties$`)

func isBaseBundle(m link.Match) bool {
	return !translatedBundle.MatchString(m.Path()) || strings.HasSuffix(m.Path(), "_en.properties")
}

func keyOf(m link.Match, key keys.Key) string {
	// gettext shows the message itself where it has no translation.
	if key.Name == "" || path.Ext(m.Path()) == ".po" && isProse(key.Name) {
		return ""
	}
	if len(m.File) > 1 && path.Ext(m.Path()) != ".json" { // Rails puts all keys below the locale
		if key.Path == m.File[1] {
			return ""
		}
		return strings.TrimPrefix(key.Path, m.File[1]+".")
	}
	return key.Path
}

// isProse tells "Add a member" from a key such as members.add.
func isProse(key string) bool { return strings.Contains(key, " ") || !strings.ContainsAny(key, "._") }

// builtIn fits the keys for which Rails and Laravel bring texts of their own.
var builtIn = regexp.MustCompile(`^(?:validation|auth|passwords|pagination|date|datetime|time|number|errors|activerecord|support|helpers|devise)\.`)

func call(m link.Match) []link.Found {
	args := m.Args()
	if len(args) == 0 {
		return nil
	}
	key := link.Arg(0, "")(m)
	if key == "" || strings.Contains(key, eval.Hole) {
		return nil
	}
	_, hasDefault := m.Keyword("default defaultValue defaultMessage")
	if m.Word == "t" && len(args) > 1 && m.Def.Language().Name != "Go" { // t("save", "Save")
		hasDefault = hasDefault || m.Written(args[1]).Expr().IsText()
	}
	if file, rest, isQualified := strings.Cut(key, ":"); isQualified && !strings.Contains(file, " ") && rest != "" { // common:save
		key = rest
	}
	f := link.Found{Text: prefix(m, key) + key, Optional: hasDefault}
	if args[0].Expr().IsText() {
		f.Site = args[0]
	}
	f.Unsure = isProse(f.Text) || builtIn.MatchString(f.Text)
	return []link.Found{f}
}

var viewFile = regexp.MustCompile(`(?:^|/)app/views/([\w/]*?)_?(\w+)\.[^/]*$`)

// prefix returns what goes before a key: Rails' scope, the path of its view for t(".title"), or what
// useTranslations("Home") was given.
func prefix(m link.Match, key string) string {
	if view := viewFile.FindStringSubmatch(m.Path()); view != nil && strings.HasPrefix(key, ".") {
		return strings.ReplaceAll(view[1], "/", ".") + view[2]
	}
	if scope, ok := m.Keyword("scope"); ok {
		return strings.Join(m.Texts(scope), ".") + "."
	}
	made := m.Held(m.Site.Head())
	for slices.Contains([]facts.Op{facts.OpUnwrap, facts.OpMember, facts.OpPick}, made.Expr().Op) {
		made = made.X()
	}
	if !made.Expr().IsCall() {
		return ""
	}
	scope := link.Keyword("keyPrefix")(m.At(made))
	if link.Words("useTranslations getTranslations").Has(made.Name()) {
		scope = link.Arg(0, "namespace")(m.At(made))
	}
	if scope == "" {
		return ""
	}
	return scope + "."
}
