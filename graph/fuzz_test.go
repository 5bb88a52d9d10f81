package graph

import (
	"maps"
	"path"
	"slices"
	"testing"

	"ripple/graph/internal/eval"
	"ripple/internal/data/change"
)

// addCaseFiles seeds a fuzz target with the source files of the cases, each as its extension and its content.
func addCaseFiles(f *testing.F) {
	for _, name := range casePaths(f) {
		files := readCase(f, name).files
		for _, file := range slices.Sorted(maps.Keys(files)) {
			if _, known := Parses(file, nil); known {
				f.Add(path.Ext(file), files[file])
				break // one from each case keeps the ordinary run quick
			}
		}
	}
}

// A skim's bodies are in order and inside the source, whatever that is.
func FuzzSkim(f *testing.F) {
	f.Add(".cs", "){0}}}")
	addCaseFiles(f)
	f.Fuzz(func(t *testing.T, extension, src string) {
		_, dialect := eval.Recognise(languages(), "a"+extension)
		if dialect == nil || dialect.Skim == nil {
			return
		}
		end := 0
		for _, body := range dialect.Skim([]byte(src)).Bodies {
			if int(body.Start) < end || body.End < body.Start || int(body.End) > len(src) {
				t.Fatalf("the body %v, after offset %d of %d", body, end, len(src))
			}
			end = int(body.End)
		}
	})
}

// Any source is lowered and resolved, and its edges lie on its lines.
func FuzzExtract(f *testing.F) {
	addCaseFiles(f)
	f.Fuzz(func(t *testing.T, extension, src string) {
		for _, edge := range allEdges(t, New(change.Memory{"a" + extension: src}, Cache{})) {
			if edge.Line < 1 || edge.Line > len(src)+1 {
				t.Errorf("an edge on line %d", edge.Line)
			}
		}
	})
}
