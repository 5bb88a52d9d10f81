package review

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// replaceFile gives name the content data, whole or not at all, by way of the new file scratch.
// A file that exists keeps its permissions, and a new one gets perm.
func replaceFile(dir *os.Root, name, scratch string, data []byte, perm os.FileMode) error {
	file, err := dir.OpenFile(scratch, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	if old, statErr := dir.Stat(name); statErr == nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Sync(), file.Close()); err == nil {
		err = rename(dir, scratch, name)
	}
	if err != nil {
		_ = dir.Remove(scratch)
		return err
	}
	if parent, err := dir.Open(filepath.Dir(name)); err == nil {
		_ = parent.Sync() // makes the rename outlast a power cut, where the system allows it
		_ = parent.Close()
	}
	return nil
}

// rename tries again for a second on Windows, which refuses while another process reads the target.
func rename(dir *os.Root, from, to string) error {
	err := dir.Rename(from, to)
	for try := 0; err != nil && runtime.GOOS == "windows" && try < 50; try++ {
		time.Sleep(20 * time.Millisecond)
		err = dir.Rename(from, to)
	}
	return err
}
