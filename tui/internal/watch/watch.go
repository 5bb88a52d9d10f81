// Package watch says when the files of a working tree may have changed.
//
// Invariant: however fast files change, signals come at a bounded rate, and one always follows the last change.
package watch

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// debounce is how long a signal waits for the rest of a burst, such as an editor's write and rename.
	debounce = 80 * time.Millisecond
	// poll is the time between signals when not every folder can be watched.
	poll = 3 * time.Second
)

// maxFolders bounds the watches. On macOS and the BSDs, each costs a descriptor for every file in its folder.
func maxFolders() int {
	if runtime.GOOS == "linux" || runtime.GOOS == "windows" {
		return 4000
	}
	return 40
}

// Run calls changed whenever something happens in the folders, the most wanted first, or to HEAD or the
// index in gitDir. It also calls it once when the watches are in place. It returns when ctx ends.
func Run(ctx context.Context, folders []string, gitDir string, changed func()) {
	var events <-chan fsnotify.Event
	var failures <-chan error
	complete := false
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		defer watcher.Close() //nolint:errcheck // nothing is left to do about it
		events, failures = watcher.Events, watcher.Errors
		complete = add(watcher, append([]string{gitDir, filepath.Join(gitDir, "logs")}, folders...))
	}
	var ticks <-chan time.Time
	if !complete {
		ticks = time.Tick(poll)
	}
	for due := time.After(debounce); ; {
		happened := false
		select {
		case <-ctx.Done():
			return
		case <-due:
			due = nil
			changed()
		case <-ticks:
			happened = true
		case err := <-failures: // such as an overflow, in which events were lost
			happened = err != nil
		case event := <-events:
			happened = isRelevant(watcher, event, gitDir)
		}
		if happened && due == nil {
			due = time.After(debounce)
		}
	}
}

// add reports whether it could watch all the folders that exist.
func add(watcher *fsnotify.Watcher, folders []string) bool {
	for _, folder := range folders[:min(len(folders), maxFolders())] {
		if err := watcher.Add(folder); err != nil && !os.IsNotExist(err) {
			return false
		}
	}
	return len(folders) <= maxFolders()
}

// isRelevant reports whether an event can alter the change. It watches a folder that has just been made.
func isRelevant(watcher *fsnotify.Watcher, event fsnotify.Event, gitDir string) bool {
	if folder, name := filepath.Split(event.Name); event.Name == gitDir || filepath.Clean(folder) == gitDir {
		return name == "HEAD" || name == "index"
	}
	if event.Has(fsnotify.Create) {
		addNew(watcher, event.Name)
	}
	return true
}

// addNew watches a new folder and those already made in it, unless it is as large as a build's output.
func addNew(watcher *fsnotify.Watcher, root string) {
	room := min(32, maxFolders()-len(watcher.WatchList()))
	_ = filepath.WalkDir(root, func(path string, entry os.DirEntry, err error) error {
		if err != nil || room <= 0 {
			return filepath.SkipAll
		}
		if entry.IsDir() {
			room--
			_ = watcher.Add(path)
		}
		return nil
	})
}
