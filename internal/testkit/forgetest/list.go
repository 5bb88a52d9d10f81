package forgetest

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
)

const ownTeam = 31

// updated makes a request with a higher number the newer.
func (o Other) updated() string { return fmt.Sprintf("2026-01-%02dT12:00:00Z", o.Number) }

func (s *Server) other(number string) Other {
	if i := slices.IndexFunc(s.Others, func(o Other) bool { return strconv.Itoa(o.Number) == number }); i >= 0 {
		return s.Others[i]
	}
	return Other{}
}

// otherPulls gives each request its number as its head commit.
func (s *Server) otherPulls() (pulls []object) {
	for _, o := range s.Others {
		pull := object{
			"number": o.Number, "title": "Another", "user": object{"login": o.Author}, "updated_at": o.updated(),
			"head": object{"sha": strconv.Itoa(o.Number)},
		}
		if o.Reviewer == "team" {
			pull["requested_teams"] = []object{{"id": ownTeam}}
		} else if o.Reviewer != "" {
			pull["requested_reviewers"] = []object{{"login": o.Reviewer}}
		}
		pulls = append(pulls, pull)
	}
	return pulls
}

func (s *Server) routeGitHubList(repo string) {
	s.route("GET /api/v3/user/teams", func(*http.Request) (int, any) { return http.StatusOK, []object{{"id": ownTeam}} })
	s.route("GET "+repo+"/commits/{head}/status", func(*http.Request) (int, any) {
		return http.StatusOK, object{"state": "pending", "total_count": 0} // as it answers for a project that has only check runs
	})
	s.route("GET "+repo+"/commits/{head}/check-runs", func(r *http.Request) (int, any) {
		passed := object{"status": "completed", "conclusion": "success"}
		runs := []object{}
		switch checks := s.other(r.PathValue("head")).Checks; checks {
		case "":
		case "in_progress":
			runs = []object{{"status": checks, "conclusion": nil}, passed}
		default:
			runs = []object{{"status": "completed", "conclusion": checks}, passed}
		}
		return http.StatusOK, object{"total_count": len(runs), "check_runs": runs}
	})
}

func (s *Server) otherMergeRequests() (requests []object) {
	for _, o := range s.Others {
		request := object{"iid": o.Number, "title": "Another", "author": object{"username": o.Author}, "updated_at": o.updated()}
		if o.Reviewer != "" {
			request["reviewers"] = []object{{"username": o.Reviewer}}
		}
		requests = append(requests, request)
	}
	return requests
}

func (s *Server) routeGitLabList(requests string) {
	s.route("GET /api/v4/user", func(*http.Request) (int, any) { return http.StatusOK, object{"username": "me"} })
	s.route("GET "+requests+"/{number}", func(r *http.Request) (int, any) {
		o := s.other(r.PathValue("number"))
		switch {
		case o.Number == 0:
			return notFound()
		case o.Checks == "":
			return http.StatusOK, object{"iid": o.Number, "head_pipeline": nil}
		}
		return http.StatusOK, object{"iid": o.Number, "head_pipeline": object{"status": o.Checks}}
	})
	s.route("GET "+requests+"/{number}/reviewers", func(r *http.Request) (int, any) {
		return http.StatusOK, []object{{"user": object{"username": s.other(r.PathValue("number")).Reviewer}, "state": "unreviewed"}}
	})
}
