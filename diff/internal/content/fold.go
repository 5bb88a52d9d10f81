package content

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ripple/diff/internal/rules"
)

// Folded says why a file should start folded, or returns "". An attribute overrules the usual marks.
func Folded(file, text string, attributes rules.Values) string {
	generated, generatedIsSet := truth(attributes.Generated)
	vendored, vendoredIsSet := truth(attributes.Vendored)
	switch name := path.Base(file); {
	case generated:
		return "generated"
	case vendored, !vendoredIsSet && isVendored(file):
		return "vendored"
	case generatedIsSet:
		return ""
	case isLockFile(name):
		return "lock file"
	case isMinified(name, text):
		return "minified"
	case isGenerated(name, text):
		return "generated"
	}
	return ""
}

func truth(value string) (yes, specified bool) {
	return value != "" && value != rules.Unset && value != "false", value != ""
}

func hasSuffix(name string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

func isVendored(file string) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		switch folder {
		case "vendor", "vendored", "_vendor", "node_modules", "bower_components", "third_party", "third-party",
			"thirdparty", "3rdparty", "Pods", "Godeps", ".yarn", "site-packages":
			return true
		}
	}
	return false
}

func isLockFile(name string) bool {
	return hasSuffix(name, ".lock", ".lockb", ".lockfile", "-lock.json", "-lock.yaml", ".lock.json", ".lock.hcl") ||
		slices.Contains([]string{"go.sum", "go.work.sum", "npm-shrinkwrap.json", "Package.resolved", "pylock.toml"}, name)
}

func isMinified(name, text string) bool {
	const longLine = 250 // on average
	return hasSuffix(name, ".min.js", "-min.js", ".min.mjs", ".min.css", "-min.css") ||
		hasSuffix(name, ".js", ".mjs", ".cjs", ".css") && len(text) > longLine*(strings.Count(text, "\n")+1)
}

// generatedMark matches a comment that opens with a generator's notice. Code that merely prints such a
// notice, and prose that speaks of one, do not match.
var generatedMark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^[ \t]*(//|/\*|\*|#|--|<!--|;|%|""")[\s/*#!<=-]*(` +
		`@generated\b|auto-generated>|(code )?generated\b.*\bdo not (edit|modify)|do not (edit|modify)\b.*generated|` +
		`(this (file|code) (is|was|has been) )?(auto-?|automatically )generated( by| from| file| code|[.,!]|\s*$)|` +
		`this (file|code) (is|was|has been) generated (by|from|automatically))`)
})

func isGenerated(name, text string) bool {
	if hasSuffix(name, ".pb.go", ".pb.cc", ".pb.h", "_pb2.py", "_pb2.pyi", "_pb2_grpc.py", "_pb.js", "_pb.d.ts",
		".js.map", ".css.map", ".designer.cs", ".Designer.cs", ".g.dart", ".freezed.dart") {
		return true
	}
	const headBytes = 2048
	for line := range strings.Lines(text[:min(len(text), headBytes)]) {
		if strings.Contains(strings.ToLower(line), "generated") && generatedMark().MatchString(line) {
			return true
		}
		if strings.HasPrefix(line, "package ") && strings.HasSuffix(name, ".go") {
			break // Go's notice stands above this; one below is a generator's template
		}
	}
	return false
}
