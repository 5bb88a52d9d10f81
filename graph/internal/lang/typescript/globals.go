package typescript

import (
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/source"
)

func global(e *eval.Eval, at eval.Site, name string, space facts.Space) eval.Binding {
	language, from := at.Language(), at.Unit.Source
	switch name {
	case "exports":
		return whole(e, from)
	case "module":
		return eval.Unsure()
	case "window":
		return window(e, language)
	}
	if b := e.Bind(e.Stub(language, "builtin").Whole().Top(name), space); b.Ok() {
		return b
	}
	if isHostGlobal(name) || from.IsStub() {
		return eval.Is(eval.Outside(name))
	}
	if b := autoImport(e, from, name); b.Status == eval.Found {
		return b
	}
	if b := e.Bind(ambient(e.World, language, name), space); b.Ok() {
		return b
	}
	if isScript(at.Unit) { // scripts that lie side by side are likely to be loaded into one page
		if b := e.Bind(globalsIn(e.In(from.Dir(), language), name), space); b.Ok() {
			return b.Guess()
		}
		return eval.Unsure()
	}
	if space == 0 && qualifiesType(at) {
		return eval.Is(eval.Outside(name))
	}
	// It is no name of this repository, and so it is either an error or the host's.
	status := eval.Missing
	if at.Unit.Errors > 0 {
		status = eval.Uncertain
	}
	return eval.Binding{Status: status, Value: eval.Outside(name)}
}

type windowKey struct{}

// window binds the browser's global object, with what the repository adds to its interface.
func window(e *eval.Eval, language *eval.Language) eval.Binding {
	return eval.Memo(e.World, windowKey{}, func() eval.Binding {
		parts := []*eval.Value{eval.Outside("window")}
		words := []source.Word{source.NewWord("interface"), source.NewWord("Window"), source.NewWord("global")}
		for _, f := range e.All(language) {
			needed := words
			if strings.HasSuffix(f.Path, ".d.ts") {
				needed = words[:2]
			}
			if !strings.Contains(path.Ext(f.Path), "ts") || len(f.MayHold(needed)) < len(needed) {
				continue
			}
			for _, d := range f.Declared("Window") {
				if d.Is(facts.Interface) && d.Decl().Parent == 0 && !d.Is(facts.Exported) {
					parts = append(parts, eval.Instance(d))
				}
			}
		}
		return eval.Binding{Status: eval.Foreign, Value: eval.Both(parts...)}
	})
}

func isScript(u *eval.Unit) bool { return u.String(u.Package) == script }

func globalsIn(files []*eval.File, name string) (defs []eval.Def) {
	for _, f := range files {
		defs = append(defs, eval.Keep(f.Declared(name), func(d eval.Def) bool { return d.Decl().Parent == 0 && isScript(d.Unit) })...)
	}
	return defs
}

type (
	ambientKey     string
	declarationKey struct{}
)

// ambient returns the global declarations of a name in the repository's .d.ts files.
func ambient(w *eval.World, language *eval.Language, name string) []eval.Def {
	files := eval.Memo(w, declarationKey{}, func() []*eval.File {
		return slices.DeleteFunc(slices.Clone(w.All(language)), func(f *eval.File) bool { return !strings.HasSuffix(f.Path, ".d.ts") })
	})
	return eval.Memo(w, ambientKey(name), func() []eval.Def { return globalsIn(files, name) })
}

// isHostGlobal knows the globals of browsers and of Node.js that a repository is likeliest to shadow.
func isHostGlobal(name string) bool {
	switch name {
	case "fetch", "require", "process", "console", "document", "location", "history", "navigator", "crypto", "performance",
		"setTimeout", "setInterval", "setImmediate", "clearTimeout", "clearInterval", "queueMicrotask", "structuredClone", "requestAnimationFrame",
		"parseInt", "parseFloat", "isNaN", "isFinite", "escape", "unescape", "atob", "btoa", "encodeURI", "decodeURI", "encodeURIComponent",
		"decodeURIComponent", "alert", "confirm", "prompt", "open", "close", "print", "stop", "name", "event", "self", "global", "globalThis",
		"Error", "TypeError", "RangeError", "Date", "Math", "JSON", "RegExp", "Symbol", "Reflect", "Buffer", "URL", "URLSearchParams", "Request",
		"Response", "Headers", "Blob", "File", "FormData", "Event", "EventTarget", "Node", "Element", "HTMLElement", "Text", "Comment", "Range",
		"Image", "Worker", "WebSocket", "Storage", "Cache", "Location", "History", "Window", "Document", "AbortController", "TextEncoder", "TextDecoder",
		"describe", "it", "test", "expect", "jest", "vi", "beforeEach", "afterEach", "beforeAll", "afterAll":
		return true
	}
	return false
}

// qualifiesType reports whether a name stands before a type's. A library's types may declare it globally, so it needs no import:
//
//	const Form = ({ children }: React.PropsWithChildren) => …
func qualifiesType(at eval.Site) bool {
	return slices.ContainsFunc(at.Unit.Exprs, func(x facts.Expr) bool {
		return x.Op == facts.OpMember && x.X == at.ID && x.Space == facts.Types
	})
}
