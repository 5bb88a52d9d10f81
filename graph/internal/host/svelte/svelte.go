// Package svelte finds the code in Svelte components.
package svelte

import "ripple/graph/internal/host"

// Host reads a component's scripts. Its markup is not read.
var Host = host.Host{Name: "Svelte", Extensions: []string{".svelte"}, Holds: []string{".js"}, Isolated: true, Regions: host.Scripts}
