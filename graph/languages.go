package graph

import (
	"sync"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/host"
	"ripple/graph/internal/host/svelte"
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
	return host.Install([]*eval.Language{
		golang.Language(),
		typescript.Language(),
		python.Language(),
		jvm,
		kotlin.Language(jvm),
		csharp.Language(),
		rust.Language(),
		php.Language(),
		ruby.Language(),
		c.Language(),
	},
		vue.Host,
		svelte.Host,
	)
})
