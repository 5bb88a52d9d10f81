package main

import (
	"runtime/debug"
	"strings"
)

// version returns the module's version as the Go toolchain recorded it, else the commit that was built.
func version(info *debug.BuildInfo) string {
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
