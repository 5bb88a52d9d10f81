package graph

import (
	"sync"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/host"
	"ripple/graph/internal/host/astro"
	"ripple/graph/internal/host/blade"
	"ripple/graph/internal/host/erb"
	"ripple/graph/internal/host/notebook"
	"ripple/graph/internal/host/razor"
	"ripple/graph/internal/host/svelte"
	"ripple/graph/internal/host/template"
	"ripple/graph/internal/host/vue"
	"ripple/graph/internal/lang/c"
	"ripple/graph/internal/lang/csharp"
	"ripple/graph/internal/lang/golang"
	"ripple/graph/internal/lang/java"
	"ripple/graph/internal/lang/kotlin"
	"ripple/graph/internal/lang/php"
	"ripple/graph/internal/lang/python"
	"ripple/graph/internal/lang/ruby"
	"ripple/graph/internal/lang/rust"
	"ripple/graph/internal/lang/typescript"
)

// languages is the one place that names the languages, and the files that host them.
// Each is built on first use, so none slows the start.
var languages = sync.OnceValue(func() []*eval.Language {
	jvm := java.Language()
	gopher, ts, py, rs, ph, rb := golang.Language(), typescript.Language(), python.Language(), rust.Language(), php.Language(), ruby.Language()
	code := host.Install([]*eval.Language{gopher, ts, py, jvm, kotlin.Language(jvm), csharp.Language(), rs, ph, rb, c.Language()},
		vue.Host, svelte.Host, astro.Host, erb.Host, erb.Indented, erb.Builders, blade.Host, razor.Host, notebook.Host)
	// A template belongs to the project that the nearest of these files marks. A package.json is no mark,
	// since a project in any language may have one for its assets.
	return append(code,
		template.AngularLanguage(ts),
		template.Language(py, template.Jinja, "manage.py pyproject.toml setup.py requirements.txt .py"),
		template.Language(gopher, template.Go, "go.mod .go"),
		template.Language(jvm, template.Thymeleaf, "pom.xml build.gradle build.gradle.kts .java"),
		template.Language(ph, template.Jinja, "composer.json .php"),
		template.Language(rs, template.Jinja, "Cargo.toml"),
		template.Language(rb, template.Jinja, "Gemfile"),
		template.Language(ts, template.Handlebars, ".js .ts"),
		template.Language(nil, template.Handlebars, ""),
	)
})
