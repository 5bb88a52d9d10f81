package mcp

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ripple/internal/data/change"
	"ripple/internal/data/symbol"
)

const (
	// wholeFolder is how many files a folder may hold, at any depth, and still have them all listed.
	wholeFolder = 40
	// listedFolders is how many folders a map unfolds to, level by level.
	listedFolders = 60
	// listedNames is how many definitions stand beside a file's name.
	listedNames = 8
)

type place struct {
	Path string `json:"path,omitempty" jsonschema:"a folder, or a file for all of its definitions"`
	paging
}

// fromRoot cleans a path that an agent gave, from the root or absolute. The root itself is ".".
func (v view) fromRoot(given string) string {
	if filepath.IsAbs(given) {
		if relative, inside := v.Repo.Relative(given); inside {
			given = relative
		}
	}
	return path.Clean(filepath.ToSlash(given))
}

func (v view) repositoryMap(ctx context.Context, at place) ([]string, error) {
	top := v.fromRoot(at.Path)
	if _, isFile := v.Change.Head.Lookup(top); isFile && !v.policy.Withholds(top) {
		return v.outline(top), nil
	}
	entries, err := v.Change.Head.Entries()
	if err != nil {
		return nil, err
	}
	prefix := strings.TrimPrefix(top+"/", "./")
	var files []string
	for _, e := range entries {
		if strings.HasPrefix(e.Path, prefix) && !v.policy.Withholds(e.Path) {
			files = append(files, e.Path)
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("no file lies at or below %q; map with no path lists the folders", top)
	}
	var lines []string
	if len(files) > wholeFolder {
		lines = v.folders(prefix, files)
		files = slices.DeleteFunc(files, func(file string) bool { return path.Dir(file) != top })
	}
	for _, file := range files {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		lines = append(lines, v.summary(file))
	}
	return lines, nil
}

// folders lists the folders below a prefix, as deep as there is room for.
func (v view) folders(prefix string, files []string) (lines []string) {
	sizes := folderSizes(prefix, files, 1)
	for depth := 2; ; depth++ {
		deeper := folderSizes(prefix, files, depth)
		if len(deeper) > listedFolders || maps.Equal(deeper, sizes) {
			break
		}
		sizes = deeper
	}
	for _, folder := range slices.Sorted(maps.Keys(sizes)) {
		line := fmt.Sprintf("%s (files: %d)", folder, sizes[folder])
		if slices.ContainsFunc(v.Change.Files, func(f *change.File) bool { return strings.HasPrefix(f.Path, folder) }) {
			line += " [changed]"
		}
		lines = append(lines, line)
	}
	return lines
}

// folderSizes counts the files of each folder below a prefix. A file that lies deeper than depth counts at that depth.
func folderSizes(prefix string, files []string, depth int) map[string]int {
	sizes := map[string]int{}
	for _, file := range files {
		if parts := strings.SplitAfter(file[len(prefix):], "/"); len(parts) > 1 {
			sizes[prefix+strings.Join(parts[:min(len(parts)-1, depth)], "")]++
		}
	}
	return sizes
}

// summary names a file with its main types and functions, the public ones first.
func (v view) summary(file string) string {
	outline, _ := v.Analysis().Head.Outline(file)
	var public, private []string
	for _, s := range outline {
		switch {
		case s.Test || s.Kind != symbol.Type && s.Kind != symbol.Function:
		case s.Public:
			public = append(public, s.Name)
		default:
			private = append(private, s.Name)
		}
	}
	if v.Change.File(file, change.New) != nil {
		file += " [changed]"
	}
	names := slices.Compact(append(public, private...))
	if more := len(names) - listedNames; more > 0 {
		names = append(names[:listedNames], fmt.Sprintf("and %d more", more))
	}
	if len(names) == 0 {
		return file
	}
	return file + ": " + strings.Join(names, ", ")
}

func (v view) outline(file string) (lines []string) {
	outline, analysed := v.Analysis().Head.Outline(file)
	switch {
	case !analysed:
		return []string{file + " is not analysed; file_lines reads it."}
	case len(outline) == 0:
		return []string{file + " defines nothing."}
	}
	for _, s := range outline {
		lines = append(lines, fmt.Sprintf("%d-%d %s %s", s.Start, s.End, s.Kind, s.Name))
	}
	return lines
}
