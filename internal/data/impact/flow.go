package impact

import "ripple/internal/data/symbol"

// Flow is an entry point with the chains of calls that start there.
type Flow struct {
	Entry
	// Calls lists each definition once, nearest first: all to the depth that was asked for, and those on the way to a changed one.
	Calls []Call
	// Reaches counts the definitions below it, at any depth.
	Reaches int
	// Touched is true when the change alters any of those, or the entry point itself.
	Touched bool
}

// Call is a definition that a flow runs.
type Call struct {
	symbol.Symbol
	// Depth is 0 for a handler. Parent is the index of its caller in the same list, or -1.
	Depth, Parent int
	Changed       bool
}

// FlowsJSON is a list of flows in the shape that scripts rely on.
type FlowsJSON struct {
	Version int        `json:"version"`
	Flows   []flowJSON `json:"flows"`
}

type flowJSON struct {
	entryJSON
	Touched bool       `json:"touched"`
	Reaches int        `json:"reaches"`
	Calls   []callJSON `json:"calls"`
}

type callJSON struct {
	placeJSON
	Depth   int  `json:"depth"`
	Parent  int  `json:"parent"`
	Changed bool `json:"changed"`
}

// JSONOf returns flows, ready to be marshalled.
func JSONOf(flows []Flow) FlowsJSON {
	return FlowsJSON{1, each(flows, func(f Flow) flowJSON {
		calls := each(f.Calls, func(c Call) callJSON { return callJSON{placeOf(c.Symbol), c.Depth, c.Parent, c.Changed} })
		return flowJSON{f.json(), f.Touched, f.Reaches, calls}
	})}
}
