package forgetest

import (
	"net/http"
	"slices"
	"strconv"
	"unicode/utf8"
)

type review struct{ body, commit string }

// GitHub starts an Enterprise Server that holds the project acme/shop.
func GitHub() *Server {
	s := start()
	const repo = "/api/v3/repos/acme/shop"
	pull := repo + "/pulls/" + strconv.Itoa(Number)
	s.route("GET /api/v3/user", func(*http.Request) (int, any) { return http.StatusOK, object{"login": "me"} })
	s.route("GET "+pull, func(*http.Request) (int, any) { return http.StatusOK, s.pull() })
	s.route("GET "+repo+"/pulls", func(r *http.Request) (int, any) {
		if r.FormValue("head") == "" {
			return http.StatusOK, append(s.otherPulls(), s.pull())
		} else if r.FormValue("head") != "acme:"+Branch {
			return http.StatusOK, []object{}
		}
		return http.StatusOK, []object{s.pull()}
	})
	s.route("GET "+pull+"/files", func(*http.Request) (int, any) {
		var files []object
		for _, f := range s.Files {
			files = append(files, object{"filename": f.Path, "previous_filename": f.OldPath, "patch": f.Patch})
		}
		return http.StatusOK, files
	})
	s.route("GET "+pull+"/comments", func(*http.Request) (int, any) {
		return http.StatusOK, s.gitHubComments(func(n Note) bool { return n.Path != "" && !n.Draft })
	})
	s.route("GET "+repo+"/issues/"+strconv.Itoa(Number)+"/comments", func(*http.Request) (int, any) {
		return http.StatusOK, s.gitHubComments(func(n Note) bool { return n.Path == "" })
	})
	s.route("GET "+pull+"/reviews/{id}/comments", func(r *http.Request) (int, any) {
		return http.StatusOK, s.gitHubComments(func(n Note) bool { return strconv.Itoa(n.Review) == r.PathValue("id") })
	})
	s.route("GET "+pull+"/reviews", func(*http.Request) (int, any) {
		var reviews []object
		for i, r := range s.reviews {
			reviews = append(reviews, object{"id": i + 1, "body": r.body, "commit_id": r.commit, "state": s.Verdicts[i], "user": object{"login": "me"}})
		}
		return http.StatusOK, reviews
	})
	s.route("POST "+pull+"/reviews", s.createReview)
	s.route("POST "+pull+"/reviews/{id}/events", s.submitReview)
	s.routeGitHubThreads(repo)
	s.routeGitHubList(repo)
	return s
}

// BeginReview gives the user a pending review on GitHub.
func (s *Server) BeginReview(body string) {
	s.reviews, s.Verdicts = append(s.reviews, review{body, s.Head}), append(s.Verdicts, "PENDING")
}

func (s *Server) pull() object {
	return object{
		"number": Number, "title": "Sum in cents", "body": "Floats lose money.", "state": "open", "user": object{"login": "ada"},
		"html_url": s.URL + "/acme/shop/pull/7", "head": object{"sha": s.Head}, "base": object{"sha": s.Base, "ref": "release"},
	}
}

func (s *Server) gitHubComments(wanted func(Note) bool) []object {
	var comments []object
	for _, n := range s.Notes {
		c := object{"id": n.ID, "path": n.Path, "body": n.Body, "user": object{"login": n.Author}, "side": "RIGHT", "line": n.New}
		if n.New == 0 {
			c["side"], c["line"] = "LEFT", n.Old
		}
		if n.Start > 0 {
			c["start_line"], c["start_side"] = n.Start, c["side"]
		}
		if n.ReplyTo > 0 {
			c["in_reply_to_id"] = n.ReplyTo
		}
		if n.Outdated {
			delete(c, "line")
		}
		if n.Path == "" {
			c = object{"id": n.ID, "body": n.Body, "user": c["user"]}
		}
		if wanted(n) {
			comments = append(comments, c)
		}
	}
	return comments
}

func stateAfter(event string) string {
	return map[string]string{"": "PENDING", "COMMENT": "COMMENTED", "APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED"}[event]
}

func unprocessable(why string) (int, any) {
	return http.StatusUnprocessableEntity, object{"message": "Unprocessable Entity", "errors": []string{why}}
}

func tooLong(body string) bool { return utf8.RuneCountInString(body) > 65_536 }

type inlineComment struct {
	Path, Body, Side string
	Line             int
	StartLine        int    `json:"start_line"`
	StartSide        string `json:"start_side"`
}

func (s *Server) createReview(r *http.Request) (int, any) {
	var request struct {
		Commit      string `json:"commit_id"`
		Body, Event string
		Comments    []inlineComment
	}
	switch {
	case !decode(r, &request) || stateAfter(request.Event) == "" || request.Commit == "":
		return unprocessable("Invalid request")
	case slices.Contains(s.Verdicts, "PENDING"):
		return unprocessable("User can only have one pending review per pull request")
	case request.Body == "" || tooLong(request.Body):
		return unprocessable("Body is missing or too long")
	case len(request.Comments) > 30: // the real limit is not published
		return http.StatusBadGateway, object{"message": "Server Error"}
	case slices.ContainsFunc(request.Comments, s.misplaced):
		return unprocessable("Line could not be resolved")
	}
	s.reviews, s.Verdicts = append(s.reviews, review{request.Body, request.Commit}), append(s.Verdicts, stateAfter(request.Event))
	for _, c := range request.Comments {
		n := Note{Review: len(s.reviews), Path: c.Path, Body: c.Body, New: c.Line, Start: c.StartLine, Draft: request.Event == ""}
		if c.Side == "LEFT" {
			n.Old, n.New = c.Line, 0
		}
		s.add(n)
	}
	return http.StatusOK, object{"id": len(s.reviews)}
}

func (s *Server) misplaced(c inlineComment) bool {
	_, lines := s.lines(c.Path)
	find := func(side string, number int) int {
		return slices.IndexFunc(lines, func(l line) bool {
			return number > 0 && (side == "LEFT" && l.old == number || side == "RIGHT" && l.new == number)
		})
	}
	start, end := find(c.StartSide, c.StartLine), find(c.Side, c.Line)
	return end < 0 || c.Body == "" || tooLong(c.Body) || c.StartLine > 0 && (start < 0 || start >= end || lines[start].hunk != lines[end].hunk)
}

func (s *Server) submitReview(r *http.Request) (int, any) {
	var request struct{ Body, Event string }
	id := slices.Index(s.Verdicts, "PENDING") + 1
	if !decode(r, &request) || request.Event == "" || strconv.Itoa(id) != r.PathValue("id") {
		return unprocessable("Review is not pending")
	}
	s.reviews[id-1].body, s.Verdicts[id-1] = request.Body, stateAfter(request.Event)
	for i := range s.Notes {
		s.Notes[i].Draft = false
	}
	return http.StatusOK, object{"id": id}
}
