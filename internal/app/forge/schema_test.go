package forge

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"ripple/internal/testkit/forgetest"
)

// schemas are GitHub's published descriptions of its APIs. Every fixture's traffic is checked against them.
type schemas struct {
	openAPI  map[string]any
	compiler *jsonschema.Compiler
	graphQL  *ast.Schema
}

var loadSchemas = sync.OnceValues(func() (*schemas, error) {
	dir := os.Getenv("RIPPLE_GITHUB_SCHEMAS") // .ci/install sets it
	if dir == "" {
		return nil, nil
	}
	rest, err1 := os.ReadFile(filepath.Join(dir, "api.github.com.json"))
	graphQL, err2 := os.ReadFile(filepath.Join(dir, "schema.graphql"))
	s := &schemas{compiler: jsonschema.NewCompiler()}
	if err := errors.Join(err1, err2, json.Unmarshal(rest, &s.openAPI)); err != nil {
		return nil, err
	}
	toJSONSchema(s.openAPI["paths"], false, false)
	toJSONSchema(s.openAPI["components"], true, false)
	s.compiler.DefaultDraft(jsonschema.Draft4)
	err1 = s.compiler.AddResource("mem:///openapi", s.openAPI)
	document, err2 := parser.ParseSchemas(validator.Prelude, &ast.Source{Input: string(graphQL)})
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	for _, definition := range document.Definitions {
		for _, field := range definition.Fields {
			field.Directives = nil // Project.id is deprecated and Node.id is not, which GraphQL has since forbidden
		}
	}
	s.graphQL, err1 = validator.ValidateSchemaDocument(document)
	return s, err1
})

// gitHubSchemas is nil where they are not installed.
func gitHubSchemas(t *testing.T) *schemas {
	s, err := loadSchemas()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// toJSONSchema rewrites OpenAPI's nullable, and refuses unknown fields. An answer may leave fields out,
// as the mock gives only those that ripple reads.
func toJSONSchema(node any, isAnswer, isPart bool) {
	if list, ok := node.([]any); ok {
		for _, item := range list {
			toJSONSchema(item, isAnswer, isPart)
		}
	}
	schema, _ := node.(map[string]any)
	for key, child := range schema {
		toJSONSchema(child, isAnswer || key == "responses", key == "allOf")
	}
	if required, ok := schema["required"].([]any); ok && (isAnswer || len(required) == 0) {
		delete(schema, "required")
	}
	if choices, ok := schema["oneOf"]; ok && isAnswer { // with fields left out, several may fit
		schema["anyOf"] = choices
		delete(schema, "oneOf")
	}
	kind, isSchema := schema["type"].(string)
	if isSchema && schema["nullable"] == true {
		schema["type"] = []any{kind, "null"}
		if values, ok := schema["enum"].([]any); ok && !slices.Contains(values, nil) {
			schema["enum"] = append(values, nil)
		}
	}
	if kind == "object" && schema["properties"] != nil && schema["additionalProperties"] == nil && !isPart {
		schema["additionalProperties"] = false
	}
}

func (s *schemas) at(keys ...string) (node any) {
	node = s.openAPI
	for _, key := range keys {
		parent, _ := node.(map[string]any)
		node = parent[key]
	}
	return node
}

func (s *schemas) check(e forgetest.Exchange) error {
	if e.URL.Path == "/api/graphql" {
		return s.checkGraphQL(e)
	}
	operation := []string{"paths", s.template(strings.TrimPrefix(e.URL.Path, "/api/v3")), strings.ToLower(e.Method)}
	if s.at(operation...) == nil {
		return errors.New("no such operation")
	}
	under := func(keys ...string) []string { return slices.Concat(operation, keys) }
	parameters, _ := s.at(under("parameters")...).([]any)
	for name := range e.URL.Query() {
		if !slices.ContainsFunc(parameters, func(p any) bool { return s.resolved(p)["name"] == name }) {
			return fmt.Errorf("no such parameter: %s", name)
		}
	}
	if len(e.Sent) > 0 {
		if err := s.validate(under("requestBody", "content", "application/json", "schema"), e.Sent); err != nil {
			return err
		}
	}
	answer := under("responses", strconv.Itoa(e.Status))
	if s.at(answer...) == nil {
		return fmt.Errorf("no such status: %d", e.Status)
	} else if e.Status >= 400 {
		return nil
	}
	return s.validate(append(answer, "content", "application/json", "schema"), e.Answer)
}

func (s *schemas) resolved(node any) map[string]any {
	if ref, ok := node.(map[string]any)["$ref"].(string); ok {
		node = s.at(strings.Split(ref, "/")[1:]...)
	}
	return node.(map[string]any)
}

// template returns the documented path that fits one, with the fewest parameters.
func (s *schemas) template(path string) (best string) {
	fits := func(documented, part string) bool { return documented == part || strings.HasPrefix(documented, "{") }
	for template := range s.at("paths").(map[string]any) {
		isBetter := best == "" || strings.Count(template, "{") < strings.Count(best, "{")
		if isBetter && slices.EqualFunc(strings.Split(template, "/"), strings.Split(path, "/"), fits) {
			best = template
		}
	}
	return best
}

func (s *schemas) validate(keys []string, body []byte) error {
	address := "mem:///openapi#"
	for _, key := range keys {
		address += "/" + url.PathEscape(strings.ReplaceAll(key, "/", "~1"))
	}
	schema, err1 := s.compiler.Compile(address)
	value, err2 := jsonschema.UnmarshalJSON(bytes.NewReader(body))
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	return schema.Validate(value)
}

func (s *schemas) checkGraphQL(e forgetest.Exchange) error {
	var call struct {
		Query     string
		Variables map[string]any
	}
	var answer struct{ Data any }
	decoder := json.NewDecoder(bytes.NewReader(e.Sent))
	decoder.UseNumber()
	if err := errors.Join(decoder.Decode(&call), json.Unmarshal(e.Answer, &answer)); err != nil {
		return err
	}
	query, err := parser.ParseQuery(&ast.Source{Input: call.Query})
	if err != nil {
		return err
	}
	if problems := validator.ValidateWithRules(s.graphQL, query, nil); len(problems) > 0 {
		return problems
	}
	if _, err := validator.VariableValues(s.graphQL, query.Operations[0], call.Variables); err != nil || answer.Data == nil {
		return err
	}
	return checkSelected(query.Operations[0].SelectionSet, answer.Data)
}

// checkSelected checks that an answer holds just the fields that were asked for, each of its type.
func checkSelected(selection ast.SelectionSet, value any) error {
	fields, _ := value.(map[string]any)
	if len(fields) != len(selection) {
		return fmt.Errorf("%v does not have the %d fields that were asked for", value, len(selection))
	}
	for _, selected := range selection {
		field := selected.(*ast.Field)
		values, isList := fields[field.Alias].([]any)
		if isList != (field.Definition.Type.Elem != nil) {
			return fmt.Errorf("%s is no %s", field.Name, field.Definition.Type)
		} else if !isList {
			values = []any{fields[field.Alias]}
		}
		want := cmp.Or(map[string]string{"Boolean": "bool", "Int": "float64"}[field.Definition.Type.Name()], "string")
		for _, value := range values {
			if len(field.SelectionSet) > 0 {
				if err := checkSelected(field.SelectionSet, value); err != nil {
					return err
				}
			} else if fmt.Sprintf("%T", value) != want {
				return fmt.Errorf("%s is no %s", field.Name, field.Definition.Type)
			}
		}
	}
	return nil
}

func TestGitHubsSchemasRefuseWhatIsWrong(t *testing.T) {
	s := gitHubSchemas(t)
	if s == nil && os.Getenv("CI") != "" {
		t.Fatal("needs RIPPLE_GITHUB_SCHEMAS")
	} else if s == nil {
		t.Skip("needs RIPPLE_GITHUB_SCHEMAS")
	}
	const pull, viewer = "/api/v3/repos/acme/shop/pulls/7", `{"query": "{ viewer { login } }"}`
	for _, c := range []struct{ method, path, sent, answer, want string }{
		{"POST", pull + "/reviews", `{"event": "APPROVE"}`, `{"id": 1}`, ""},
		{"POST", pull + "/reviews", `{"event": "APPROVED"}`, `{"id": 1}`, "/event"},
		{"POST", pull + "/reviews", `{"comments": [{"body": "x"}]}`, `{"id": 1}`, "path"},
		{"POST", pull + "/reviews", `{"text": "x"}`, `{"id": 1}`, "text"},
		{"GET", pull, "", `{"number": "7"}`, "/number"},
		{"GET", pull, "", `{"iid": 7}`, "iid"},
		{"GET", pull + "/files?limit=5", "", `[]`, "no such parameter"},
		{"GET", pull + "/threads", "", `[]`, "no such operation"},
		{"POST", "/api/graphql", viewer, `{"data": {"viewer": {"login": "me"}}}`, ""},
		{"POST", "/api/graphql", viewer, `{"data": {"viewer": {"login": 1}}}`, "login is no String"},
		{"POST", "/api/graphql", `{"query": "{ viewer { nick } }"}`, `{}`, "nick"},
	} {
		address, _ := url.Parse(c.path)
		err := s.check(forgetest.Exchange{Method: c.method, URL: address, Status: 200, Sent: []byte(c.sent), Answer: []byte(c.answer)})
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%v: got %v", c, err)
		}
	}
}
