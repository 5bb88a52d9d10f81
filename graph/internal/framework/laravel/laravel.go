// Package laravel describes the routes of Laravel, with their names and their actions.
package laravel

import (
	"ripple/graph/internal/link"
	"strings"
)

// Framework holds the rows. The facade Route is evidence enough.
var Framework = &link.Framework{
	Languages: []string{"PHP"},
	Declares: []link.Rule{
		{Call: routeCalls, If: isOnFacade, As: link.Route, Finds: each(route.path)},
		{Call: routeCalls, If: isOnFacade, As: link.RouteName, Finds: each(route.named)},
	},
	Uses: []link.Rule{
		{Call: routeCalls, If: isOnFacade, As: link.Definition, Finds: each(route.target)},
		{Call: "route to_route signedRoute temporarySignedRoute assertRedirectToRoute redirectToRoute", If: asksForName, As: link.RouteName, Name: link.Arg(0, "name route")},
	},
	Mounts: []link.Rule{
		{Call: "group", If: loadsFile, As: link.Route},
		{Call: "group", If: loadsFile, As: link.RouteName},
	},
}

const routeCalls link.Words = "get post put patch delete options any match view redirect permanentRedirect inertia livewire " +
	"resource apiResource resources apiResources"

func isOnFacade(m link.Match) bool {
	receiver := m.Receiver()
	for receiver.Expr().IsCall() {
		receiver = m.At(receiver).Receiver()
	}
	return link.Words("Route Volt").Has(receiver.Name()) && !strings.HasPrefix(receiver.Name(), "r") && len(m.Args()) > 0
}

// asksForName leaves out $request->route('id'), which reads a parameter.
func asksForName(m link.Match) bool {
	receiver := m.Receiver()
	return m.Word != "route" || receiver.ID == 0 || link.Words("redirect URL url Redirect").Has(receiver.Name())
}

func loadsFile(m link.Match) bool { return loadedFile(m) != "" }

func each(part func(route) link.Found) func(link.Match) []link.Found {
	return func(m link.Match) (found []link.Found) {
		for _, g := range groupsAround(m, maxFiles) {
			for _, r := range routes(m, g) {
				found = append(found, part(r))
			}
		}
		return found
	}
}
