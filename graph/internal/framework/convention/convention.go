// Package convention describes the handlers and commands that many libraries mark in the same way, such as Celery's and
// Huey's @task, or Click's, Typer's and Flask's @command. Like router it asks for no import, and comes late in the list.
package convention

import (
	"regexp"
	"strings"

	"ripple/graph/internal/facts"
	"ripple/graph/internal/link"
)

// Framework holds the rows.
var Framework = &link.Framework{
	Declares: []link.Rule{
		{Decorator: "command", If: hasBody, As: link.Command, Name: commandName},
		{Decorator: "group callback", If: isMember, As: link.Command, Name: commandName},
		{Decorator: handlers, If: hasBody, As: link.Handler, Name: link.Marked},
		// Class-based views: Django's, Flask's, Tornado's, Starlette's.
		{Define: link.Verbs, Extends: "*View *Resource *RequestHandler *Endpoint", As: link.Route, Name: verbOfClass, Fallback: true},
		{Define: "do_GET do_POST do_PUT do_PATCH do_DELETE do_HEAD do_OPTIONS", Extends: "*RequestHandler", As: link.Route, Name: verbOfClass},
		{Define: "doGet doPost doPut doPatch doDelete doHead doOptions doTrace", Extends: "*Servlet", As: link.Route, Name: verbOfClass},
		// Rails and Laravel route to a controller's public methods by name, from a table that may not be found.
		{Define: "*", File: regexp.MustCompile(`(?i)/controllers/`), Extends: "*Controller", If: isAction, As: link.Route, Name: link.FullName, Fallback: true},
		{Define: "perform", If: isJob, As: link.Handler, Name: link.FullName},
		// picocli, Symfony and nest-commander mark the class, and Clikt and Spring Boot give it a supertype.
		{Define: runs, If: inCommandClass, As: link.Command, Name: link.Or(link.OnClass(commandMarks, link.Arg(0, "name")), link.ClassName)},
		{Define: runs, Extends: "*CommandLineRunner *CliktCommand", As: link.Command, Name: link.ClassName},
	},
}

const (
	handlers link.Words = "task shared_task periodic_task receiver scheduled cron EventListener ExceptionHandler " +
		"errorhandler exception_handler before_request after_request teardown_request on_event middleware"
	runs         link.Words = "run call execute handle"
	commandMarks link.Words = "Command AsCommand"
)

var (
	commandName = link.Or(link.Arg(0, "name"), link.DefName)
	verbOfClass = link.Join(link.Verb, link.Text(" "), link.ClassName)
)

func hasBody(m link.Match) bool { return !m.Def.Is(facts.Abstract) }

// isMember tells @cli.group() from a bare @group, which could be anything.
func isMember(m link.Match) bool { return m.Receiver().ID != 0 }

func isAction(m link.Match) bool {
	hidden := m.Def.Is(facts.Private|facts.Protected|facts.Static) || strings.HasPrefix(m.Word, "_")
	if m.World.File("config/routes.rb") != nil { // the table is found, so any other method is a helper
		return false
	}
	return !hidden && m.Def.Language().Rules.Dynamic && strings.HasSuffix(link.ClassName(m), "Controller")
}

func isJob(m link.Match) bool { return strings.HasSuffix(link.ClassName(m), "Job") }

func inCommandClass(m link.Match) bool {
	_, marked := m.Decorator(m.Class(), commandMarks)
	return marked
}
