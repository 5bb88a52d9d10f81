//go:build unix

package forgetest

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

// unprivileged hands dir to the user nobody if the tests run as root, which Gitea refuses to run as.
// It returns a copy of the program that this user can reach, and how to start it.
func unprivileged(program, dir string) (string, *syscall.SysProcAttr, error) {
	const nobody = 65534
	if os.Geteuid() != 0 {
		return program, nil, nil
	}
	content, err := os.ReadFile(program)
	program = filepath.Join(dir, "gitea")
	err = errors.Join(err, os.WriteFile(program, content, 0o755), os.Chown(dir, nobody, nobody), os.Chown(filepath.Join(dir, "app.ini"), nobody, nobody))
	return program, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}, err
}
