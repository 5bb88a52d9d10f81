// Package jj reads what Jujutsu knows and git does not: where a workspace's commits lie, which one is its working
// copy, and where the bookmarks are.
//
// Invariant: files are only read and jj is never run, so nothing is snapshotted and no operation is recorded.
// The field numbers are those of jj's simple_op_store.proto and local_working_copy.proto.
package jj

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math/bits"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Workspace is a folder that holds a working copy.
type Workspace struct {
	// GitDir is the git repository that stores the commits.
	GitDir string
	// dir is the workspace's .jj folder, and repo the folder that all workspaces share.
	dir, repo string
}

// Find returns the workspace whose top is root, or nil.
func Find(root string) *Workspace {
	w := &Workspace{dir: filepath.Join(root, ".jj")}
	if _, err := os.Stat(filepath.Join(w.dir, "working_copy")); err != nil {
		return nil
	}
	w.repo = pointedAt(filepath.Join(w.dir, "repo")) // in a second workspace it is a file
	w.GitDir = pointedAt(filepath.Join(w.repo, "store", "git_target"))
	return w
}

// pointedAt returns the path that a file holds, or path itself if it is no file.
func pointedAt(path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		return path
	}
	target := filepath.FromSlash(string(data))
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(filepath.Dir(path), target)
}

// View is the state of a workspace and its repository. Its ids are git's, as raw bytes.
type View struct {
	// WorkingCopy is the commit that jj calls @.
	WorkingCopy string
	// Heads lists the visible commits that have no children.
	Heads []string
	// Bookmarks leaves out those in conflict.
	Bookmarks map[string]string
}

// View reads the state after the latest operation.
func (w *Workspace) View() (*View, error) {
	const checkoutOperation, checkoutName = 2, 3
	const viewHeads, viewBookmarks, viewWorkingCopies = 1, 5, 8
	checkout, err := readMessage(filepath.Join(w.dir, "working_copy", "checkout"))
	latest, viewErr := w.viewAfter(w.latestOperation())
	if err = errors.Join(err, viewErr); err != nil {
		return nil, fmt.Errorf("cannot read the Jujutsu workspace: %w; see what `jj status` says", err)
	}
	v := &View{Bookmarks: map[string]string{}}
	// If another workspace has rewritten this one's commit, the files on disk are still those of the operation that wrote them.
	own, _ := w.viewAfter(hex.EncodeToString([]byte(checkout.get(checkoutOperation))))
	for _, entry := range append(latest.all(viewWorkingCopies), own.all(viewWorkingCopies)...) {
		if entry.get(1) == checkout.get(checkoutName) {
			v.WorkingCopy = string(entry.get(2))
		}
	}
	if v.WorkingCopy == "" {
		return nil, errors.New("this Jujutsu workspace has no working-copy commit; see what `jj status` says")
	}
	for _, head := range latest.all(viewHeads) {
		v.Heads = append(v.Heads, string(head))
	}
	for _, bookmark := range latest.all(viewBookmarks) {
		// Its local_target.conflict.adds lists one commit, unless there is a conflict.
		if adds := bookmark.get(2).get(3).all(2); len(adds) == 1 && adds[0].get(1) != "" {
			v.Bookmarks[string(bookmark.get(1))] = string(adds[0].get(1))
		}
	}
	return v, nil
}

// latestOperation returns the head of the operation log. There are several only until jj next runs.
func (w *Workspace) latestOperation() (name string) {
	heads, _ := os.ReadDir(filepath.Join(w.repo, "op_heads", "heads")) // with none, the view cannot be read
	var latest time.Time
	for _, head := range heads {
		if info, err := head.Info(); err == nil && head.Name() != "lock" && info.ModTime().After(latest) {
			name, latest = head.Name(), info.ModTime()
		}
	}
	return name
}

func (w *Workspace) viewAfter(operation string) (message, error) {
	const operationView = 1
	op, err := readMessage(filepath.Join(w.repo, "op_store", "operations", operation))
	if err != nil {
		return "", err
	}
	return readMessage(filepath.Join(w.repo, "op_store", "views", hex.EncodeToString([]byte(op.get(operationView)))))
}

// Sparse returns a test of whether `jj sparse` leaves a path out of the working copy.
func (w *Workspace) Sparse() (leftOut func(path string) bool) {
	const sparsePatterns, prefixes = 3, 1
	state, _ := readMessage(filepath.Join(w.dir, "working_copy", "tree_state")) // with none, nothing is left out
	patterns := state.all(sparsePatterns)
	return func(path string) bool {
		if len(patterns) == 0 {
			return false
		}
		for _, prefix := range patterns[0].all(prefixes) {
			if prefix == "" || strings.HasPrefix(path+"/", string(prefix)+"/") {
				return false
			}
		}
		return true
	}
}

// Digits are the letters in which a change id spells 0 to 15.
const Digits = "zyxwvutsrqponmlk"

// DerivedChangeID returns the change id that jj gives to a commit with no change-id header, such as one that git made.
func DerivedChangeID(commit string) string {
	const length = 16
	var id []byte
	for i := len(commit) - 1; i >= max(len(commit)-length, 0); i-- {
		b := bits.Reverse8(commit[i])
		id = append(id, Digits[b>>4], Digits[b&15])
	}
	return string(id)
}
