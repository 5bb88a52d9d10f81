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
	// gather is how long a signal waits for the rest of a burst, such as an editor's write and rename.
	gather = 80 * time.Millisecond
	// poll is the time between signals when not every folder can be watched.
	poll = 3 * time.Second
)

// mostFolders bounds the watches. On macOS and the BSDs, each costs a descriptor for every file in its folder.
func mostFolders() int {
	if runtime.GOOS == "linux" || runtime.GOOS == "windows" {
		return 4000
	}
	return 40
}

// Run calls changed whenever something happens in the folders, the most wanted first, or to HEAD or the
// index in gitDir. It also calls it once when the watches are in place. It returns when ctx ends.
func Run(ctx context.Context, folders []string, gitDir string, changed func()) {
	var events <-chan fsnotify.Event
	var faults <-chan error
	complete := false
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		defer watcher.Close() //nolint:errcheck // nothing is left to do about it
		events, faults = watcher.Events, watcher.Errors
		complete = add(watcher, append([]string{gitDir, filepath.Join(gitDir, "logs")}, folders...))
	}
	var ticks <-chan time.Time
	if !complete {
		ticks = time.Tick(poll)
	}
	for due := time.After(gather); ; {
		happened := false
		select {
		case <-ctx.Done():
			return
		case <-due:
			due = nil
			changed()
		case <-ticks:
			happened = true
		case err := <-faults: // such as an overflow, in which events were lost
			happened = err != nil
		case event := <-events:
			happened = matters(watcher, event, gitDir)
		}
		if happened && due == nil {
			due = time.After(gather)
		}
	}
}

// add reports whether it could watch all the folders that exist.
func add(watcher *fsnotify.Watcher, folders []string) bool {
	for _, folder := range folders[:min(len(folders), mostFolders())] {
		if err := watcher.Add(folder); err != nil && !os.IsNotExist(err) {
			return false
		}
	}
	return len(folders) <= mostFolders()
}

// matters reports whether an event can alter the change. It watches a folder that has just been made.
func matters(watcher *fsnotify.Watcher, event fsnotify.Event, gitDir string) bool {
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
	room := min(32, mostFolders()-len(watcher.WatchList()))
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
