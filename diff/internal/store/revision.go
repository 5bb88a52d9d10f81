package store

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Resolve returns the commit that a revision names. The common forms need no git; git reads the rest.
func (h *History) Resolve(ctx context.Context, rev string) (ID, error) {
	name, steps := rev, ""
	if i := strings.IndexAny(rev, "~^"); i >= 0 {
		name, steps = rev[:i], strings.NewReplacer("^{commit}", "", "^{}", "").Replace(rev[i:])
	}
	start, err := h.resolveName(ctx, name)
	if err != nil {
		return "", err
	}
	if start != "" && strings.Trim(steps, "~^0123456789") == "" {
		return h.climb(rev, start, steps)
	}
	if !strings.HasPrefix(rev, "-") {
		if out, err := h.Layout.Git(ctx, "rev-parse", "--verify", "--quiet", rev); err == nil && ParseID(strings.TrimSpace(out)) != "" {
			return h.climb(rev, ParseID(strings.TrimSpace(out)), "")
		}
	}
	if start != "" {
		name = rev
	}
	return "", h.unknown(name)
}

// ResolveTree is like [History.Resolve] where only a commit's files matter. It returns "" for the empty tree.
func (h *History) ResolveTree(ctx context.Context, rev string) (ID, error) {
	if IsEmptyTree(rev) {
		return "", nil
	}
	return h.Resolve(ctx, strings.TrimSuffix(rev, "^{tree}"))
}

// IsEmptyTree reports whether rev is the id of the tree with no files, which hooks name before a first commit.
func IsEmptyTree(rev string) bool {
	const fewestDigits = 7
	return len(rev) >= fewestDigits && slices.ContainsFunc([]string{
		"4b825dc642cb6eb9a060e54bf8d69288fbee4904", "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
	}, func(id string) bool { return strings.HasPrefix(id, rev) })
}

func (h *History) resolveName(ctx context.Context, name string) (ID, error) {
	if name == "@" || name == "@-" && h.Refs.Jujutsu != nil {
		name = "HEAD"
	}
	if full := h.Refs.Expand(name); full != "" {
		return h.Refs.ID(full), nil
	}
	if ref, selector, ok := strings.Cut(strings.TrimSuffix(name, "}"), "@{"); ok {
		return h.resolveSelector(ctx, ref, selector), nil
	}
	if strings.HasSuffix(name, "_HEAD") && !strings.ContainsAny(name, `/\`) { // such as ORIG_HEAD and FETCH_HEAD
		id, _, _ := strings.Cut(h.Layout.State(name), "\t")
		return ParseID(id), nil
	}
	if id, err := h.FindChange(name); id != "" || err != nil {
		return id, err
	}
	ids := slices.DeleteFunc(h.WithPrefix(name), func(id ID) bool {
		_, err := h.Commit(id)
		return err != nil
	})
	if len(ids) > 1 {
		return "", fmt.Errorf("%d commits start with %q; give more digits", len(ids), name)
	}
	return append(ids, "")[0], nil
}

// resolveSelector reads ref@{upstream}, ref@{N} and @{-N}.
func (h *History) resolveSelector(ctx context.Context, ref, selector string) ID {
	full := h.Refs.Follow("HEAD")
	if ref != "" {
		full = h.Refs.Expand(ref)
	}
	if strings.EqualFold(selector, "u") || strings.EqualFold(selector, "upstream") {
		return h.Refs.ID(h.Refs.Upstream(h.Refs.Follow(full)))
	}
	n, err := strconv.Atoi(selector)
	if err != nil || full == "" {
		return ""
	}
	if n >= 0 {
		if moves := h.Refs.Log(ctx, full); n < len(moves) {
			return moves[len(moves)-1-n].To
		}
		return ""
	}
	for _, move := range slices.Backward(h.Refs.Log(ctx, "HEAD")) {
		if from, _, ok := move.Checkout(); ok {
			if n++; n == 0 {
				return h.Refs.ID("refs/heads/" + from)
			}
		}
	}
	return ""
}

// Checkout reads a move of HEAD from one branch, or commit, to another.
func (m Move) Checkout() (from, to string, ok bool) {
	if rest, ok := strings.CutPrefix(m.Message, "checkout: moving from "); ok {
		return strings.Cut(rest, " to ")
	}
	return "", "", false
}

// climb follows steps such as "~2^2" from a commit.
func (h *History) climb(rev string, id ID, steps string) (ID, error) {
	c, err := h.Commit(id)
	for err == nil && steps != "" {
		rest := strings.TrimLeft(steps[1:], "0123456789")
		n := 1
		if digits := steps[1 : len(steps)-len(rest)]; digits != "" {
			n, _ = strconv.Atoi(digits) // too many digits give the largest int
		}
		generations, parent := n, 1
		if steps[0] == '^' {
			generations, parent = min(n, 1), n
		}
		for ; err == nil && generations > 0; generations-- {
			switch {
			case c.Cut:
				return "", TooShallow(rev)
			case parent > len(c.Parents):
				return "", fmt.Errorf("no revision named %q: commit %s has no such parent; see `git log --graph`", rev, Short(c.ID))
			}
			c, err = h.Commit(c.Parents[parent-1])
		}
		steps = rest
	}
	if err != nil {
		return "", err
	}
	return c.ID, nil
}

// TooShallow is the error for something that lies past a shallow clone's edge.
func TooShallow(what string) error {
	return fmt.Errorf("this clone is too shallow to hold %s; run `git fetch --unshallow` (or `git fetch --deepen=100`)", what)
}
