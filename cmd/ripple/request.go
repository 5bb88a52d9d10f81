package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"ripple/diff"
	"ripple/internal/app"
	"ripple/internal/app/forge"
)

// request returns the request that --pr, --mr or an address names, or nil. It takes an address out of the target.
func (t *targetFlags) request(target *diff.Target) (*app.RequestName, error) {
	typed := cmp.Or(t.pr, t.mr)
	if typed == "" && isAddress(target.Revision) {
		typed, target.Revision = target.Revision, ""
	}
	switch {
	case typed == "":
		return nil, nil
	case t.pr != "" && t.mr != "", target.Revision != "", target.Commit != "", target.Staged, target.Unstaged, target.Patch != nil:
		return nil, errors.New("both a request and another target are given; leave one out")
	case isAddress(typed):
		return &app.RequestName{Address: typed}, nil
	}
	number, err := strconv.Atoi(strings.TrimLeft(typed, "#!"))
	if err != nil || number < 1 {
		return nil, fmt.Errorf("%q names no request; give its number or its address", typed)
	}
	if t.mr != "" {
		return &app.RequestName{Number: number, Kind: forge.GitLab}, nil
	}
	return &app.RequestName{Number: number, Kind: forge.GitHub}, nil
}

// isAddress cannot take a revision for an address, since no name of a branch holds "://".
func isAddress(typed string) bool {
	typed = strings.ToLower(strings.TrimSpace(typed))
	return strings.HasPrefix(typed, "https://") || strings.HasPrefix(typed, "http://")
}
