package lower

import (
	"maps"
	"slices"

	"ripple/graph/internal/facts"
)

// Flow follows the variables of one function through its branches, for languages in which an assignment
// declares a variable and may change its type. A use is bound at once, to the assignments that can reach it.
// Loops are passed once.
type Flow struct {
	b       *Builder
	vars    reaching
	undo    reaching                        // what the current branch has overwritten
	refined map[facts.DeclID][]facts.DeclID // for each narrowing, what it narrows
	stopped bool
}

// reaching gives each variable the declarations that may have set it last.
type reaching map[facts.Str][]facts.DeclID

// maxReaching bounds the assignments that one use is bound to.
const maxReaching = 12

// NewFlow returns a flow with no variables.
func (b *Builder) NewFlow() *Flow {
	return &Flow{b: b, vars: reaching{}, undo: reaching{}, refined: map[facts.DeclID][]facts.DeclID{}}
}

// Has reports whether a variable has been set.
func (f *Flow) Has(name string) bool { return len(f.vars[f.b.interned[name]]) > 0 }

// Use adds a use of a variable. Nothing is known of one that has not been set.
func (f *Flow) Use(name string, pos uint32, role facts.Role) facts.ExprID {
	if !f.Has(name) {
		return 0
	}
	id := f.b.Str(name)
	return f.b.Add(facts.Expr{Op: facts.OpName, Name: id, Pos: pos, Role: role, List: store(f.b, f.vars[id])})
}

// Bind makes a declaration, such as a parameter, the variable of its name.
func (f *Flow) Bind(d *Decl) {
	if d.Name != 0 {
		f.put(d.Name, []facts.DeclID{d.ID})
	}
}

// Set gives a variable a value from here on.
func (f *Flow) Set(name string, pos uint32, value facts.ExprID) *Decl {
	d := f.b.Anonymous(facts.Local, f.b.in)
	d.Name, d.Value = f.b.Str(name), value
	d.Pos, d.Start, d.Body, d.End = pos, pos, pos, pos+uint32(len(name))
	f.Bind(d)
	return d
}

// Narrow is like [Flow.Set], for a value that holds only until the current branch meets another.
func (f *Flow) Narrow(name string, pos uint32, value facts.ExprID) {
	old := f.vars[f.b.Str(name)]
	if len(old) > 0 {
		pos = f.b.decls[old[0]].Pos
	}
	f.refined[f.Set(name, pos, value).ID] = old
}

func (f *Flow) put(name facts.Str, decls []facts.DeclID) {
	if _, saved := f.undo[name]; !saved {
		f.undo[name] = f.vars[name]
	}
	f.vars[name] = decls
}

// Stop records that the current branch goes no further, as after a return.
func (f *Flow) Stop() { f.stopped = true }

// Aside lowers code whose assignments do not outlast it, such as a closure.
func (f *Flow) Aside(lower func()) { f.branch(lower) }

// Maybe lowers code that may not run.
func (f *Flow) Maybe(lower func()) { f.Either(lower, func() {}) }

// Either lowers branches of which one runs.
func (f *Flow) Either(branches ...func()) {
	var ends []reaching
	changed := reaching{}
	for _, lower := range branches {
		if end, stopped := f.branch(lower); !stopped {
			ends = append(ends, end)
			maps.Copy(changed, end)
		}
	}
	f.stopped = f.stopped || len(ends) == 0
	for name, decls := range changed {
		if len(ends) > 1 {
			decls = f.meet(name, ends)
		}
		f.put(name, decls)
	}
}

// branch lowers code, takes its assignments back and returns them.
func (f *Flow) branch(lower func()) (end reaching, stopped bool) {
	undo, wasStopped := f.undo, f.stopped
	f.undo, f.stopped = reaching{}, false
	lower()
	end, stopped = f.undo, f.stopped
	for name, old := range end {
		end[name], f.vars[name] = f.vars[name], old
	}
	f.undo, f.stopped = undo, wasStopped
	return end, stopped
}

// meet returns what reaches a variable where some branches join.
func (f *Flow) meet(name facts.Str, ends []reaching) (all []facts.DeclID) {
	before := f.vars[name]
	var add func(decls []facts.DeclID)
	add = func(decls []facts.DeclID) {
		for _, id := range decls {
			if old, narrowed := f.refined[id]; narrowed && !slices.Contains(before, id) {
				add(old)
			} else if len(all) < maxReaching && !slices.Contains(all, id) {
				all = append(all, id)
			}
		}
	}
	for _, end := range ends {
		decls, set := end[name]
		if !set {
			decls = before
		}
		add(decls)
	}
	return all
}
