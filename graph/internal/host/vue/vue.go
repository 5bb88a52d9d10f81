// Package vue finds the code in Vue components.
package vue

import "ripple/graph/internal/host"

// Host reads a component's scripts. Its markup is not read.
var Host = host.Host{Name: "Vue", Extensions: []string{".vue"}, Holds: []string{".js"}, Isolated: true, Regions: host.Scripts}
