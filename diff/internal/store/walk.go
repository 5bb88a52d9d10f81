package store

import (
	"context"
	"slices"
	"sort"
)

// The marks that a walk leaves on commits.
const (
	fromLeft uint8 = 1 << iota
	fromRight
	settled  // an ancestor of a commit that both sides reach
	fromBoth = fromLeft | fromRight
)

// walk spreads marks from commits to their parents, newest first.
type walk struct {
	history *History
	marks   map[ID]uint8
	queue   []*Commit // oldest first
}

func (w *walk) mark(id ID, marks uint8) error {
	if w.marks[id]&marks == marks {
		return nil
	}
	w.marks[id] |= marks
	c, err := w.history.Commit(id)
	if err != nil {
		return err
	}
	w.queue = slices.Insert(w.queue, sort.Search(len(w.queue), func(i int) bool { return w.queue[i].Time >= c.Time }), c)
	return nil
}

// meet walks back from two sides until all that is left lies behind commits that both reach.
// It returns those meeting points, newest first, and the marks.
func (h *History) meet(ctx context.Context, right ID, lefts ...ID) (met []ID, marks map[ID]uint8, err error) {
	w := walk{history: h, marks: map[ID]uint8{}}
	for _, left := range lefts {
		if left != "" && err == nil {
			err = w.mark(left, fromLeft)
		}
	}
	if err == nil {
		err = w.mark(right, fromRight)
	}
	for err == nil && slices.ContainsFunc(w.queue, func(c *Commit) bool { return w.marks[c.ID]&settled == 0 }) {
		c := w.queue[len(w.queue)-1]
		w.queue = w.queue[:len(w.queue)-1]
		spread := w.marks[c.ID]
		if spread == fromBoth {
			spread |= settled
			if !slices.Contains(met, c.ID) {
				met = append(met, c.ID)
			}
		}
		err = ctx.Err()
		for i := 0; err == nil && i < len(c.Parents); i++ {
			err = w.mark(c.Parents[i], spread)
		}
	}
	return slices.DeleteFunc(met, func(id ID) bool { return w.marks[id]&settled != 0 }), w.marks, err
}

// MergeBase returns the best common ancestor of two commits, or "" if they have none.
func (h *History) MergeBase(ctx context.Context, left, right ID) (ID, error) {
	if left == right {
		return left, nil
	}
	return h.MergeBaseOfAny(ctx, []ID{left}, right)
}

// MergeBaseOfAny returns the best ancestor that right has in common with any of lefts, or "".
func (h *History) MergeBaseOfAny(ctx context.Context, lefts []ID, right ID) (ID, error) {
	met, _, err := h.meet(ctx, right, lefts...)
	if err != nil || len(met) == 0 {
		return "", err
	}
	best := met[0]
	for _, other := range met[1:] { // a wrong clock can put an ancestor before its descendant
		behind, err := h.IsAncestor(ctx, best, other)
		if err != nil {
			return "", err
		}
		if behind {
			best = other
		}
	}
	return best, nil
}

// IsAncestor reports whether descendant is, or comes from, ancestor.
func (h *History) IsAncestor(ctx context.Context, ancestor, descendant ID) (bool, error) {
	_, marks, err := h.meet(ctx, descendant, ancestor)
	return marks[ancestor]&fromRight != 0, err
}

// Between lists the commits that head reaches and base does not, each after its parents. Base may be "".
func (h *History) Between(ctx context.Context, base, head ID) ([]ID, error) {
	_, marks, err := h.meet(ctx, head, base)
	if err != nil {
		return nil, err
	}
	var ids []ID
	var visit func(id ID)
	visit = func(id ID) {
		c, known := h.commits.Load(id)
		if !known || marks[id] != fromRight {
			return
		}
		delete(marks, id)
		for _, parent := range c.(*Commit).Parents {
			visit(parent)
		}
		ids = append(ids, id)
	}
	visit(head)
	return ids, nil
}
