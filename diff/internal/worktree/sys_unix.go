//go:build unix

package worktree

import (
	"errors"
	"io/fs"
	"slices"

	"golang.org/x/sys/unix"

	"ripple/diff/internal/index"
	"ripple/internal/data/change"
)

// These calls are made for every file of the repository. They bypass package os, which would register
// each file with the poller, allocate for each stat, and have the kernel walk the whole path again.

// folder is an open directory.
type folder int

func open(path string, flags int) (int, error) {
	for {
		fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NOFOLLOW|unix.O_NONBLOCK|flags, 0)
		if !errors.Is(err, unix.EINTR) {
			return fd, err
		}
	}
}

// openFolder fails for a link to a folder.
func openFolder(path string) (folder, error) {
	fd, err := open(path, unix.O_DIRECTORY)
	return folder(fd), err
}

func (f folder) close() { _ = unix.Close(int(f)) }

func (f folder) names() (names []string) {
	var buf [16 << 10]byte
	for {
		n, err := unix.ReadDirent(int(f), buf[:])
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if n <= 0 {
			return names
		}
		_, _, names = unix.ParseDirent(buf[:n], -1, names)
	}
}

// stat describes a file in the folder, without following a link.
func (f folder) stat(name string) status {
	var st unix.Stat_t
	err := error(unix.EINTR)
	for errors.Is(err, unix.EINTR) {
		err = unix.Fstatat(int(f), name, &st, unix.AT_SYMLINK_NOFOLLOW)
	}
	if err != nil {
		return status{}
	}
	return statusOf(&st)
}

func statusOf(st *unix.Stat_t) status {
	s := status{size: st.Size, Stat: index.Stat{
		Modified: index.Time{Seconds: uint32(st.Mtim.Sec), Nanos: uint32(st.Mtim.Nsec)},
		Changed:  index.Time{Seconds: uint32(st.Ctim.Sec), Nanos: uint32(st.Ctim.Nsec)},
		Inode:    uint32(st.Ino), Size: uint32(st.Size),
	}}
	switch kind := st.Mode & unix.S_IFMT; {
	case kind == unix.S_IFDIR:
		s.mode = change.Submodule
	case kind == unix.S_IFLNK:
		s.mode = change.Symlink
	case kind == unix.S_IFREG && st.Mode&unix.S_IXUSR != 0:
		s.mode = change.Executable
	case kind == unix.S_IFREG:
		s.mode = change.Regular
	}
	return s
}

// readFile reads a regular file, but no link to one. The status is taken after the read, so that it
// shows an edit made meanwhile; sizeHint saves a call.
func readFile(path string, buf []byte, sizeHint int) ([]byte, status, error) {
	fd, err := open(path, 0)
	if err != nil {
		return nil, status{}, err
	}
	defer unix.Close(fd) //nolint:errcheck // only read
	buf = slices.Grow(buf[:0], min(sizeHint, change.MaxSize)+1)
	for {
		n, err := unix.Read(fd, buf[len(buf):cap(buf)])
		if errors.Is(err, unix.EINTR) {
			continue
		}
		var st unix.Stat_t
		if err == nil {
			err = unix.Fstat(fd, &st)
		}
		if err != nil {
			return nil, status{}, err
		}
		s := statusOf(&st)
		if !s.mode.IsFile() {
			return nil, s, fs.ErrInvalid
		}
		if s.size > change.MaxRead {
			return nil, s, change.ErrTooLarge
		}
		if buf = buf[:len(buf)+n]; n == 0 || int64(len(buf)) >= s.size {
			return buf, s, nil
		}
		buf = slices.Grow(buf, int(s.size)-len(buf)+1)
	}
}
