package forgetest

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
)

func (s *Server) routeGitHubThreads(repo string) {
	number := strconv.Itoa(Number)
	s.route("POST "+repo+"/pulls/"+number+"/comments/{id}/replies", func(r *http.Request) (int, any) {
		if slices.Contains(s.Verdicts, "PENDING") {
			return unprocessable("user_id can only have one pending review per pull request")
		}
		return s.addReply(r)
	})
	s.route("POST "+repo+"/issues/"+number+"/comments", func(r *http.Request) (int, any) {
		var comment struct{ Body string }
		if !decode(r, &comment) || comment.Body == "" || tooLong(comment.Body) {
			return unprocessable("Body is missing or too long")
		}
		return http.StatusCreated, object{"id": s.add(Note{Body: comment.Body}).ID}
	})
	s.route("POST /api/graphql", func(r *http.Request) (int, any) {
		var call struct {
			Query     string
			Variables struct {
				Owner, Name, After, ID string
				Number                 int
			}
		}
		switch v := &call.Variables; {
		case !decode(r, &call):
		case strings.Contains(call.Query, "resolveReviewThread"):
			return http.StatusOK, s.resolveReviewThread(v.ID)
		case v.Owner == "acme" && v.Name == "shop" && v.Number == Number:
			return http.StatusOK, object{"data": object{"repository": object{"pullRequest": object{"reviewThreads": s.reviewThreads(v.After)}}}}
		}
		return http.StatusOK, graphQLError("NOT_FOUND", "Could not resolve to a Repository")
	})
}

func graphQLError(kind, message string) object {
	return object{"errors": []object{{"type": kind, "message": message}}}
}

func (s *Server) addReply(r *http.Request) (int, any) {
	var comment struct{ Body string }
	first := s.first(r.PathValue("id"))
	if first == nil {
		return notFound()
	}
	if !decode(r, &comment) || comment.Body == "" || tooLong(comment.Body) {
		return unprocessable("Body is missing or too long")
	}
	return http.StatusCreated, object{"id": s.add(Note{ReplyTo: first.ID, Path: first.Path, Old: first.Old, New: first.New, Body: comment.Body}).ID}
}

const threadPrefix = "PRRT_"

func (s *Server) reviewThreads(after string) object {
	nodes := []object{}
	for _, n := range s.Notes {
		if id := strconv.Itoa(n.ID); n.Path != "" && n.ReplyTo == 0 && !n.Draft {
			nodes = append(nodes, object{
				"id": threadPrefix + id, "isResolved": n.Resolved, "isOutdated": n.Outdated, "viewerCanResolve": !n.Resolved,
				"comments": object{"nodes": []object{{"fullDatabaseId": id}}},
			})
		}
	}
	from, _ := strconv.Atoi(after)
	to := min(from+pageSize, len(nodes))
	return object{"nodes": nodes[from:to], "pageInfo": object{"hasNextPage": to < len(nodes), "endCursor": strconv.Itoa(to)}}
}

func (s *Server) resolveReviewThread(node string) object {
	id, isThread := strings.CutPrefix(node, threadPrefix)
	first := s.first(id)
	switch {
	case !isThread || first == nil:
		return graphQLError("NOT_FOUND", "Could not resolve to a node with the global id of '"+node+"'")
	case s.ReadOnly:
		return graphQLError("FORBIDDEN", "Resource not accessible by integration")
	}
	first.Resolved = true
	return object{"data": object{"resolveReviewThread": object{"thread": object{"isResolved": true}}}}
}

func (s *Server) routeGitLabThreads(discussion string) {
	s.route("POST "+discussion+"/notes", s.addReply)
	s.route("PUT "+discussion, func(r *http.Request) (int, any) {
		var wish struct{ Resolved bool }
		first := s.first(r.PathValue("id"))
		switch {
		case first == nil:
			return notFound()
		case !decode(r, &wish) || first.Path == "" || s.ReadOnly:
			return http.StatusForbidden, object{"message": "403 Forbidden"}
		}
		first.Resolved = wish.Resolved
		return http.StatusOK, object{"id": r.PathValue("id")}
	})
}
