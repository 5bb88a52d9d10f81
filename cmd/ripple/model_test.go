package main

import (
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"ripple/internal/testkit/modeltest"
)

// Two commands give a script a model:
//
//	model REPLY...   names a server that gives these replies in order, and the last from then on. A reply is
//	                 a file under $WORK, an HTTP status such as 401, or call:TOOL:JSON
//	sent N           expects that it has had N requests (any number for -), and prints their text
func init() {
	scriptCommands["model"], scriptCommands["sent"] = scriptModel, scriptSent
	scriptSetups = append(scriptSetups, func(env *testscript.Env) error {
		env.Values["model"] = &scriptedModel{env: env}
		return nil
	})
}

// scriptedModel is a script's latest model server, and the [modeltest.T] that it reports to.
type scriptedModel struct {
	env    *testscript.Env
	server *modeltest.Server
}

func (m *scriptedModel) Cleanup(f func()) { m.env.Defer(f) }

func (m *scriptedModel) Errorf(format string, args ...any) {
	m.env.T().(modeltest.T).Errorf(format, args...)
}

func scriptModel(ts *testscript.TestScript, _ bool, args []string) {
	var replies []modeltest.Reply
	for _, arg := range args {
		if status, err := strconv.Atoi(arg); err == nil {
			replies = append(replies, modeltest.Reply{Status: status, Header: map[string]string{"Retry-After": "0"}})
		} else if parts := strings.SplitN(arg, ":", 3); parts[0] == "call" {
			replies = append(replies, modeltest.Reply{Calls: []modeltest.Call{{Name: parts[1], Arguments: parts[2]}}})
		} else {
			replies = append(replies, modeltest.Reply{Text: ts.ReadFile(ts.Getenv("WORK") + "/" + arg)})
		}
	}
	model := ts.Value("model").(*scriptedModel)
	model.server = modeltest.New(model, modeltest.Always(replies...))
	for _, pair := range model.server.Env() {
		name, value, _ := strings.Cut(pair, "=")
		ts.Setenv(name, value)
	}
}

func scriptSent(ts *testscript.TestScript, _ bool, args []string) {
	requests := ts.Value("model").(*scriptedModel).server.Requests()
	for _, request := range requests {
		_, err := ts.Stdout().Write([]byte(request.Text + "\n"))
		ts.Check(err)
	}
	if got := strconv.Itoa(len(requests)); args[0] != "-" && got != args[0] {
		ts.Fatalf("the model had %s requests, want %s", got, args[0])
	}
}
