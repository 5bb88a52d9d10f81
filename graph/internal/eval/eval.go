package eval

import "math"

const (
	// maxWork and maxDepth bound the evaluation of one reference. Past them, the rest is unknown.
	maxWork  = 50_000
	maxDepth = 1_000
	noCycle  = math.MaxInt
)

// Eval evaluates expressions in a world. What it works out is kept in the world, for all to share,
// but an Eval itself belongs to one goroutine.
type Eval struct {
	*World
	active map[*slot]pending
	trail  []*slot
	depth  int
	low    int // the least depth that the running evaluation has circled back to
	work   int
	// recursion guards those that have no slot.
	recursion
}

// recursion counts the levels of one recursion through types, and its steps so far.
type recursion struct{ levels, steps int }

// pending is a slot that is being evaluated, or that lies on a cycle whose start still is.
type pending struct {
	low   int
	value *Value
}

// NewEval returns an evaluator for one goroutine.
func (w *World) NewEval() *Eval { return &Eval{World: w, active: map[*slot]pending{}, low: noCycle} }

// memo computes a slot's value once. A value on a cycle depends on where the cycle was entered,
// so it is kept only until that entry returns: otherwise answers would depend on the order of questions.
func (e *Eval) memo(s *slot, compute func() *Value) *Value {
	if v := s.Load(); v != nil {
		return v
	}
	if p, ok := e.active[s]; ok {
		e.low = min(e.low, p.low)
		return p.value
	}
	if e.depth == 0 {
		e.work = 0
	}
	if e.work++; e.work > maxWork || e.depth >= maxDepth {
		e.low = 0
		return Unknown
	}
	outer, around, mark := e.low, e.recursion, len(e.trail)
	e.depth++
	depth := e.depth
	e.low, e.recursion = noCycle, recursion{}
	e.active[s], e.trail = pending{depth, never}, append(e.trail, s)

	v := compute()

	e.depth--
	if e.low == noCycle {
		s.Store(v)
	}
	if e.low >= depth || e.depth == 0 {
		for _, done := range e.trail[mark:] {
			delete(e.active, done)
		}
		e.trail, e.low = e.trail[:mark], noCycle
	} else {
		e.active[s] = pending{e.low, v}
	}
	e.low, e.recursion = min(outer, e.low), around
	return v
}

// maxLevels bounds recursion through types, such as a bound that mentions itself. maxSteps bounds one that also branches,
// which 24 levels would not end in hours:
//
//	interface Tree<T> { item: T; left: Tree<T>[] | null; right: Tree<T>[] | null }
const (
	maxLevels = 24
	maxSteps  = 20_000
)

// enter reports whether one more level of recursion is allowed. If so, leave must follow.
func (e *Eval) enter() bool {
	if e.levels == 0 {
		e.steps = 0
	}
	if e.steps++; e.levels >= maxLevels || e.steps > maxSteps {
		return false
	}
	e.levels++
	return true
}

func (e *Eval) leave() { e.levels-- }
