package check

import (
	"slices"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/radius"
)

// runContained runs a check. If it panics, it runs again on halves of the change, until the fault is pinned on single files.
func (p *pass) runContained(c check) ([]evidence, error) {
	found, cause, err := p.try(c)
	if cause == nil {
		return found, err
	}
	if len(p.Edited) <= 1 {
		path := ""
		if len(p.Edited) == 1 {
			path = p.Edited[0].Path
		}
		p.Head.NoteFault(path, cause)
		return nil, nil
	}
	faults := len(p.Head.Faults())
	for half := range slices.Chunk(p.Edited, (len(p.Edited)+1)/2) {
		part := newPass(p.ctx, p.narrowed(half))
		part.confirmed = p.confirmed
		more, err := part.runContained(c)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	if faults == 0 && len(p.Head.Faults()) == 0 { // it takes both halves to fail
		p.Head.NoteFault("", cause)
	}
	return found, nil
}

// try runs a check, and returns the cause of its panic, if it has one.
func (p *pass) try(c check) (found []evidence, cause any, err error) {
	defer func() {
		if cause = recover(); cause != nil {
			p.base, p.head = p.Base.NewEval(), p.Head.NewEval()
		}
	}()
	found, err = c.run(p)
	return found, nil, err
}

// narrowed returns the part of the scope that lies in some files.
func (s Scope) narrowed(files []*changed.File) Scope {
	kept := map[*changed.File]bool{}
	for _, f := range files {
		kept[f] = true
	}
	isOutside := func(sym changed.Symbol) bool { return !kept[s.File(sym.Def().Unit.Source.Path, sym.Side())] }
	s.Edited, s.Symbols = files, slices.DeleteFunc(slices.Clone(s.Symbols), isOutside)
	s.Reach = slices.DeleteFunc(slices.Clone(s.Reach), func(r *radius.Reach) bool { return isOutside(r.Symbol) })
	return s
}
