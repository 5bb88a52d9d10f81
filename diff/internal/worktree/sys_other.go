//go:build !unix

package worktree

import (
	"io/fs"
	"os"
	"path/filepath"

	"ripple/diff/internal/index"
	"ripple/internal/data/change"
)

// folder is a directory's path.
type folder string

// openFolder fails for a link to a folder.
func openFolder(path string) (folder, error) {
	if lstat(path).mode != change.Submodule {
		return "", fs.ErrNotExist
	}
	return folder(path), nil
}

func (folder) close() {}

func (f folder) names() (names []string) {
	entries, _ := os.ReadDir(string(f))
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

// stat describes a file in the folder, without following a link.
func (f folder) stat(name string) status { return lstat(filepath.Join(string(f), name)) }

func lstat(path string) status {
	info, err := os.Lstat(path)
	if err != nil {
		return status{}
	}
	s := status{size: info.Size(), Stat: index.Stat{Modified: index.TimeOf(info.ModTime()), Size: uint32(info.Size())}}
	switch {
	case info.IsDir():
		s.mode = change.Submodule
	case info.Mode()&fs.ModeSymlink != 0:
		s.mode = change.Symlink
	case info.Mode().IsRegular():
		s.mode = change.Regular
	case info.Mode()&fs.ModeIrregular != 0: // a junction, or else a file that a service such as OneDrive manages
		if _, err := os.Readlink(path); err != nil {
			s.mode = change.Regular
		}
	}
	return s
}

// readFile reads a regular file, but no link to one. The status is taken after the read.
func readFile(path string, _ []byte, _ int) ([]byte, status, error) {
	switch s := lstat(path); {
	case !s.mode.IsFile():
		return nil, s, fs.ErrNotExist
	case s.size > change.MaxRead:
		return nil, s, change.ErrTooLarge
	}
	data, err := os.ReadFile(path)
	return data, lstat(path), err
}
