package main

import (
	"bufio"
	"encoding/json"
	"strconv"

	"github.com/spf13/cobra"

	"ripple/graph"
	"ripple/internal/data/symbol"
)

// writeWholeGraph prints every edge of a graph as a line of JSON.
func writeWholeGraph(cmd *cobra.Command, g *graph.Graph) error {
	reading := showProgress(cmd, "Reading")
	defer reading.stop()
	out := bufio.NewWriterSize(cmd.OutOrStdout(), 256<<10)
	if err := g.Edges(cmd.Context(), reading.count, func(e symbol.Edge) error { return writeEdge(out, &e) }); err != nil {
		return err
	}
	return out.Flush()
}

// writeEdge spells the JSON out, since a large graph has millions of edges.
func writeEdge(out *bufio.Writer, e *symbol.Edge) error {
	line := appendString(append(out.AvailableBuffer(), `{"kind":`...), string(e.Relation))
	line = appendString(append(line, `,"file":`...), e.File)
	line = strconv.AppendInt(append(line, `,"line":`...), int64(e.Line), 10)
	line = appendString(append(line, `,"name":`...), e.Name)
	line = appendString(append(line, `,"def_file":`...), e.To.File)
	line = strconv.AppendInt(append(line, `,"def_line":`...), int64(e.To.Line), 10)
	line = appendString(append(line, `,"confidence":`...), string(e.Confidence))
	_, err := out.Write(append(line, "}\n"...))
	return err
}

func appendString(line []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted, _ := json.Marshal(s) // a string always encodes
			return append(line, quoted...)
		}
	}
	return append(append(append(line, '"'), s...), '"')
}
