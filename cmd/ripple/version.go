package main

import (
	"runtime/debug"
	"strings"
)

// release is the version that .goreleaser.yaml has the linker fill in.
var release string

// version returns the release's version, else the module's as the Go toolchain recorded it, else the commit that was built.
func version(info *debug.BuildInfo) string {
	if release != "" {
		return release
	}
	if info == nil {
		return "devel"
	}
	if v := info.Main.Version; v != "" && v != "(devel)" {
		return v
	}
	parts := []string{"devel"}
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			parts = append(parts, setting.Value[:min(len(setting.Value), 12)])
		case setting.Key == "vcs.modified" && setting.Value == "true":
			parts = append(parts, "dirty")
		}
	}
	return strings.Join(parts, "-")
}
