package review

import (
	"errors"
	"sync"
)

// ErrNothingToUndo is what [Review.Undo] returns when every step has been taken back.
var ErrNothingToUndo = errors.New("nothing to undo")

// Step describes something that the user did.
type Step struct {
	// What is "decision", "edit", "comment", "deletion", "viewed mark", "summary or verdict", "reply", "mark to resolve" or "applied suggestion".
	What string
	// ID is the finding that it concerned, or "".
	ID string

	undo func(*Review) error
}

// history holds the steps of this process only, so that Undo never takes back another's work.
type history struct {
	mu    sync.Mutex
	steps []Step
}

func (h *history) push(step Step) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.steps = append(h.steps, step)
}

// Undo takes back the latest step, and says what it was. The step is kept if that fails for a reason that may pass.
func (r *Review) Undo() (Step, error) {
	h := r.history
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.steps) == 0 {
		return Step{}, ErrNothingToUndo
	}
	last := len(h.steps) - 1
	step := h.steps[last]
	err := step.undo(r)
	if err == nil || errors.Is(err, errEdited) {
		h.steps = h.steps[:last]
	}
	return step, err
}

// undoable saves an edit, and remembers its inverse.
func (r *Review) undoable(what string, edit func(*document) error, inverse func(*document), ids ...string) error {
	if err := r.act(edit); err != nil {
		return err
	}
	r.remember(what, inverse, ids...)
	return nil
}

func (r *Review) remember(what string, inverse func(*document), ids ...string) {
	step := Step{What: what, undo: func(r *Review) error {
		return r.update(func(doc *document) error { inverse(doc); return nil })
	}}
	if len(ids) > 0 {
		step.ID = ids[0]
	}
	r.history.push(step)
}
