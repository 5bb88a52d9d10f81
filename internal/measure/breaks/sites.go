package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"os"
	"path"
	"strings"

	"ripple/graph"
	"ripple/internal/data/symbol"
)

type place struct {
	File string
	Line int
}

// callSites lists the places that call what is defined at each place.
type callSites map[place][]place

// compilersSites reads rows such as {"file", "line", "name", "defs": [{"file", "line"}]}, gzipped or not.
func compilersSites(file string) (callSites, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var in io.Reader = bytes.NewReader(content)
	if path.Ext(file) == ".gz" {
		if in, err = gzip.NewReader(in); err != nil {
			return nil, err
		}
	}
	sites := callSites{}
	for rows := json.NewDecoder(in); rows.More(); {
		var row struct {
			place
			Defs []place
		}
		if err := rows.Decode(&row); err != nil {
			return nil, err
		}
		for _, def := range row.Defs {
			sites[def] = append(sites[def], row.place)
		}
	}
	return sites, nil
}

// graphsSites asks the graph itself. It cannot show the calls that the graph misses, only those that the checks do.
func graphsSites(ctx context.Context, g *graph.Graph) (callSites, error) {
	sites := callSites{}
	err := g.Edges(ctx, nil, func(e symbol.Edge) error {
		if e.Relation == symbol.Calls && e.Confidence != symbol.Possible {
			def := place{e.To.File, e.To.Line}
			sites[def] = append(sites[def], place{e.File, e.Line})
		}
		return nil
	})
	return sites, err
}

func bareName(s symbol.Symbol) string { return s.Name[strings.LastIndexByte(s.Name, '.')+1:] }
