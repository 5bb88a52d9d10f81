package forgetest

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// startCommit is the tip of the target branch, which has moved on since the base.
const startCommit = "57a47"

// GitLab starts a self-managed GitLab that holds the project acme/web/shop.
func GitLab() *Server {
	s := start()
	const requests = "/api/v4/projects/acme%2Fweb%2Fshop/merge_requests"
	request := requests + "/" + strconv.Itoa(Number)
	s.route("GET "+request, func(*http.Request) (int, any) { return http.StatusOK, s.mergeRequest() })
	s.route("GET "+requests, func(r *http.Request) (int, any) {
		if r.FormValue("source_branch") == "" {
			return http.StatusOK, append(s.otherMergeRequests(), s.mergeRequest())
		} else if r.FormValue("source_branch") != Branch {
			return http.StatusOK, []object{}
		}
		return http.StatusOK, []object{{"iid": 99, "source_project_id": 5, "target_project_id": 1}, s.mergeRequest()}
	})
	s.route("GET "+request+"/versions", func(*http.Request) (int, any) {
		return http.StatusOK, []object{
			{"base_commit_sha": s.Base, "start_commit_sha": startCommit, "head_commit_sha": s.Head},
			{"base_commit_sha": s.Base, "start_commit_sha": s.Base, "head_commit_sha": "01d"},
		}
	})
	s.route("GET "+request+"/diffs", func(r *http.Request) (int, any) {
		if size, _ := strconv.Atoi(r.FormValue("per_page")); size > 30 { // as 17.9 does
			return http.StatusInternalServerError, object{"message": "500 Internal Server Error"}
		}
		var files []object
		for _, f := range s.Files {
			files = append(files, object{"new_path": f.Path, "old_path": cmp.Or(f.OldPath, f.Path), "diff": f.Patch})
		}
		return http.StatusOK, files
	})
	s.route("GET "+request+"/discussions", s.discussions)
	s.routeDrafts(request + "/draft_notes")
	s.routeVerdicts(request)
	s.routeGitLabThreads(request + "/discussions/{id}")
	s.routeGitLabList(requests)
	return s
}

func (s *Server) mergeRequest() object {
	return object{
		"id": 4711, "iid": Number, "title": "Sum in cents", "description": "Floats lose money.", "state": "opened", "author": object{"username": "ada"},
		"web_url": s.URL + "/acme/web/shop/-/merge_requests/7", "target_branch": "release", "source_project_id": 1, "target_project_id": 1,
		"sha": s.Head, "diff_refs": object{"base_sha": s.Base, "start_sha": startCommit, "head_sha": s.Head},
	}
}

func (s *Server) discussions(*http.Request) (int, any) {
	discussions := []object{{"notes": []object{{"body": "added 1 commit", "system": true}}}}
	for _, first := range s.Notes {
		var notes []object
		for _, n := range s.Notes {
			if n.ID == first.ID || n.ReplyTo == first.ID {
				notes = append(notes, object{
					"id": n.ID, "body": n.Body, "author": object{"username": n.Author}, "position": s.position(n),
					"resolvable": first.Path != "", "resolved": first.Resolved,
				})
			}
		}
		if !first.Draft && first.ReplyTo == 0 {
			discussions = append(discussions, object{"id": strconv.Itoa(first.ID), "notes": notes})
		}
	}
	return http.StatusOK, discussions
}

func (s *Server) position(n Note) object {
	if n.Path == "" {
		return nil
	}
	at := object{"new_path": n.Path, "old_line": n.Old, "new_line": n.New, "head_sha": s.Head}
	if n.Start > 0 {
		at["line_range"] = object{"start": object{"new_line": n.Start}, "end": object{"new_line": n.New}}
	}
	if n.Outdated {
		at["head_sha"] = "01d"
	}
	return at
}

func (s *Server) routeDrafts(drafts string) {
	s.route("GET "+drafts, func(*http.Request) (int, any) {
		var list []object
		for _, n := range s.Notes {
			if n.Draft {
				list = append(list, object{"id": n.ID, "note": n.Body})
			}
		}
		return http.StatusOK, list
	})
	s.route("POST "+drafts, s.createDraft)
	s.route("POST "+drafts+"/bulk_publish", func(*http.Request) (int, any) {
		for i := range s.Notes {
			s.Notes[i].Draft = false
		}
		return http.StatusNoContent, nil
	})
	onDraft := func(pattern string, act func(i int)) {
		s.route(pattern, func(r *http.Request) (int, any) {
			i := slices.IndexFunc(s.Notes, func(n Note) bool { return n.Draft && strconv.Itoa(n.ID) == r.PathValue("id") })
			if i < 0 {
				return http.StatusNotFound, object{"message": "404 Not found"}
			}
			act(i)
			return http.StatusNoContent, nil
		})
	}
	onDraft("PUT "+drafts+"/{id}/publish", func(i int) { s.Notes[i].Draft = false })
	onDraft("DELETE "+drafts+"/{id}", func(i int) { s.Notes = slices.Delete(s.Notes, i, i+1) })
}

type lineNumbers struct {
	Old int `json:"old_line"`
	New int `json:"new_line"`
}

type rangeEnd struct {
	lineNumbers
	Code string `json:"line_code"`
	Type string
}

type position struct {
	lineNumbers
	Base    string                         `json:"base_sha"`
	Start   string                         `json:"start_sha"`
	Head    string                         `json:"head_sha"`
	Type    string                         `json:"position_type"`
	OldPath string                         `json:"old_path"`
	NewPath string                         `json:"new_path"`
	Range   *struct{ Start, End rangeEnd } `json:"line_range"`
}

func (s *Server) createDraft(r *http.Request) (int, any) {
	var draft struct {
		Note     string
		Position *position
	}
	if !decode(r, &draft) || draft.Note == "" {
		return http.StatusBadRequest, object{"error": "note is missing"}
	}
	n := Note{Body: draft.Note, Draft: true}
	if at := draft.Position; at != nil {
		if !s.holds(at) {
			return http.StatusBadRequest, object{"message": `Note {:line_code=>["must be a valid line code"]}`}
		}
		if n.Path, n.Old, n.New = at.NewPath, at.Old, at.New; at.Range != nil {
			n.Start = cmp.Or(at.Range.Start.New, at.Range.Start.Old)
		}
	}
	return http.StatusCreated, object{"id": s.add(n).ID}
}

func (s *Server) holds(at *position) bool {
	file, lines := s.lines(at.NewPath)
	has := func(n lineNumbers, code string) bool {
		return slices.ContainsFunc(lines, func(l line) bool { return l.old == n.Old && l.new == n.New && cmp.Or(code, l.code) == l.code })
	}
	valid := func(e rangeEnd) bool {
		return e.Code != "" && has(e.lineNumbers, e.Code) && (e.Type == "new") == (e.Old == 0)
	}
	return at.Type == "text" && at.Base == s.Base && at.Start == startCommit && at.Head == s.Head &&
		at.OldPath == cmp.Or(file.OldPath, file.Path) && has(at.lineNumbers, "") &&
		(at.Range == nil || valid(at.Range.Start) && valid(at.Range.End) && at.Range.End.lineNumbers == at.lineNumbers)
}

func (s *Server) routeVerdicts(request string) {
	s.route("GET "+request+"/approvals", func(*http.Request) (int, any) {
		return http.StatusOK, object{"user_has_approved": slices.Contains(s.Verdicts, "APPROVED")}
	})
	s.route("POST "+request+"/approve", func(r *http.Request) (int, any) {
		var approval struct{ SHA string }
		if !decode(r, &approval) || approval.SHA != s.Head || slices.Contains(s.Verdicts, "APPROVED") {
			return http.StatusUnauthorized, object{"message": "401 Unauthorized"}
		}
		s.Verdicts = append(s.Verdicts, "APPROVED")
		return http.StatusCreated, object{}
	})
	s.route("POST /api/graphql", func(r *http.Request) (int, any) {
		var call struct {
			Query     string
			Variables struct{ Path, IID string }
		}
		if !decode(r, &call) || !strings.Contains(call.Query, "mergeRequestRequestChanges") || call.Variables.Path != "acme/web/shop" {
			return http.StatusOK, object{"errors": []object{{"message": "no such field"}}}
		}
		s.Verdicts = []string{"CHANGES_REQUESTED"}
		return http.StatusOK, object{"data": object{"mergeRequestRequestChanges": object{"errors": []string{}}}}
	})
}
