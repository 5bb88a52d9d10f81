// Package keymap binds keys to actions.
//
// Invariant: a key runs one action. Dispatch, the footer, the help, the finder and the key reference all
// read the same [Map], so none of them can disagree with another.
package keymap

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ripple/internal/data/text"
)

// Action is something that the user can do to a model of type M.
type Action[M any] struct {
	// Name is what the config file calls it.
	Name string
	// Keys are Bubble Tea's names of keys, with "space" for the space bar. "g d" is g, then d.
	Keys []string
	Help string
	// Needs says what is missing for the action to run now, or returns "". Nil needs nothing.
	Needs func(M) string
	Run   func(M)
	// Hint is the action's word in the footer, where those of the lowest Rank come first. "" keeps it out.
	Hint string
	Rank int
	// Hinted narrows when the footer shows it, if it is not nil.
	Hinted func(M) bool
	// Repeats is true when a count typed before its key runs it that many times.
	Repeats bool
}

// Missing says what is missing for the action to run now, or returns "".
func (a *Action[M]) Missing(m M) string {
	if a.Needs == nil {
		return ""
	}
	return a.Needs(m)
}

func (a *Action[M]) showsHint(m M) bool {
	if a.Hint == "" || len(a.Keys) == 0 {
		return false
	}
	relevant := a.Hinted == nil || a.Hinted(m)
	return relevant && a.Missing(m) == ""
}

// Group is some actions under a heading.
type Group[M any] struct {
	Title   string
	Actions []Action[M]
}

// Map is the actions with the keys in force.
type Map[M any] struct {
	Groups  []Group[M]
	byName  map[string]*Action[M]
	byKey   map[string]*Action[M]
	leaders map[string]bool
	pending string
	count   int
}

// maxCount bounds a count, and with it the work of one key press.
const maxCount = 999

// Error is a mistake in the user's keys for an action.
type Error struct{ Action, Problem string }

func (e *Error) Error() string { return e.Problem }

// New binds the groups' keys, with the user's own in place of the defaults. It takes over groups.
// A key that the user gives to one action is taken from any other.
func New[M any](groups []Group[M], own map[string][]string) (*Map[M], error) {
	k := &Map[M]{Groups: groups, byName: map[string]*Action[M]{}, byKey: map[string]*Action[M]{}, leaders: map[string]bool{}}
	for _, group := range groups {
		for i := range group.Actions {
			k.byName[group.Actions[i].Name] = &group.Actions[i]
		}
	}
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if err := k.rebind(name, own[name]); err != nil {
			return nil, &Error{name, err.Error()}
		}
	}
	for _, group := range groups {
		for i := range group.Actions {
			action := &group.Actions[i]
			if _, rebound := own[action.Name]; !rebound {
				action.Keys = slices.DeleteFunc(action.Keys, func(key string) bool { return k.bind(key, action) != nil })
			}
		}
	}
	return k, nil
}

func (k *Map[M]) rebind(name string, keys []string) error {
	action, ok := k.byName[name]
	if !ok {
		if near := text.Nearest(name, slices.Sorted(maps.Keys(k.byName))); near != "" {
			return fmt.Errorf("no action is named %q; did you mean %q?", name, near)
		}
		return fmt.Errorf("no action is named %q; docs/keys.md lists them", name)
	}
	action.Keys = nil
	for _, typed := range keys {
		key, err := parse(typed)
		if err != nil {
			return err
		}
		if other := k.bind(key, action); other != nil && other != action {
			return fmt.Errorf("the key %q of %s clashes with a key of %s; change one of them", typed, name, other.Name)
		}
		action.Keys = append(action.Keys, key)
	}
	return nil
}

// bind gives a key to an action, unless it would clash with a key of another, which it then returns.
func (k *Map[M]) bind(key string, action *Action[M]) *Action[M] {
	leader, _, isSequence := strings.Cut(key, " ")
	for bound, other := range k.byKey {
		if bound == key || bound == leader || strings.HasPrefix(bound, key+" ") {
			return other
		}
	}
	k.byKey[key] = action
	k.leaders[leader] = isSequence
	return nil
}

// Press returns the action that a key completes, or nil, and how many times to run it.
// Digits that are bound to nothing make up that count.
func (k *Map[M]) Press(key string) (action *Action[M], times int) {
	leader := k.pending
	k.pending = ""
	if action = k.byKey[leader+" "+key]; action == nil {
		action = k.byKey[key]
	}
	digit, err := strconv.Atoi(key)
	switch {
	case action == nil && k.leaders[key]:
		k.pending = key
		return nil, 0
	case action == nil && err == nil:
		k.count = min(k.count*10+digit, maxCount)
		return nil, 0
	case action != nil && action.Repeats:
		times = k.count
	}
	k.count = 0
	return action, max(times, 1)
}

// Pending returns the count and the first key of an unfinished sequence, or "".
func (k *Map[M]) Pending() string {
	if k.count > 0 {
		return strconv.Itoa(k.count) + k.pending
	}
	return k.pending
}

// Bound reports whether a key runs an action or starts a sequence.
func (k *Map[M]) Bound(key string) bool { return k.byKey[key] != nil || k.leaders[key] }

// Hints lists the actions that the footer should show now, the most useful first.
func (k *Map[M]) Hints(m M) []*Action[M] {
	var hints []*Action[M]
	for _, group := range k.Groups {
		for i := range group.Actions {
			a := &group.Actions[i]
			if a.showsHint(m) {
				hints = append(hints, a)
			}
		}
	}
	slices.SortStableFunc(hints, func(a, b *Action[M]) int { return a.Rank - b.Rank })
	return hints
}

// Named returns the action with that name.
func (k *Map[M]) Named(name string) *Action[M] { return k.byName[name] }

// Key returns the label of an action's first key. For an action with none, it is the action's name.
func (k *Map[M]) Key(name string) string {
	if keys := k.byName[name].Keys; len(keys) > 0 {
		return Label(keys[0])
	}
	return ":" + name
}
