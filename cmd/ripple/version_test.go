package main

import (
	"runtime/debug"
	"testing"
)

func TestVersionComesFromTheBuild(t *testing.T) {
	clone := []debug.BuildSetting{{Key: "vcs.revision", Value: "0123456789abcdef"}, {Key: "vcs.modified", Value: "true"}}
	for want, info := range map[string]*debug.BuildInfo{
		"v1.2.0":                   {Main: debug.Module{Version: "v1.2.0"}, Settings: clone},
		"devel-0123456789ab-dirty": {Main: debug.Module{Version: "(devel)"}, Settings: clone},
		"devel":                    nil,
	} {
		if got := version(info); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
