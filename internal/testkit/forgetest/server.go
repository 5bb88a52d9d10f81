// Package forgetest runs forges on loopback for tests: mocks of GitHub and GitLab, each with one request, and a real Gitea.
//
// Invariant: the mocks refuse what the real ones refuse, and share no code with the client that they test.
package forgetest

import (
	"bytes"
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// The facts that both servers share.
const (
	Token  = "test-token"
	Number = 7
	Branch = "topic"
	// pageSize is small, so that every list has to be paged.
	pageSize = 2
)

// File is a changed file, with its hunks as git prints them.
type File struct{ Path, OldPath, Patch string }

// Note is a comment or a draft. Old and New are its lines' numbers, or 0; Start begins a range.
type Note struct {
	ID, Review, ReplyTo       int
	Author, Path, Body        string
	Old, New, Start           int
	Draft, Outdated, Resolved bool
}

// Other is an open request besides the main one. It is only listed.
type Other struct {
	Number int
	// Reviewer is a user, or on GitHub "team" for the user's own. Checks is in the forge's words.
	Author, Reviewer, Checks string
}

// Exchange is a request to the forge, and its answer.
type Exchange struct {
	Method       string
	URL          *url.URL
	Status       int
	Sent, Answer []byte
}

// Fault spoils the next request whose method and path end like Request, such as "POST /reviews".
type Fault struct {
	Request string
	// Skip lets that many such requests pass first. After means that the request takes effect all the same.
	Skip   int
	After  bool
	Status int
	Header http.Header
	Body   string
}

// Server is a forge. A test may use its fields whenever no request is under way.
type Server struct {
	*httptest.Server
	Base, Head string
	Files      []File
	Notes      []Note
	// Verdicts lists the reviews' states on GitHub, and the approvals and requests for changes on GitLab.
	Verdicts []string
	Faults   []Fault
	// Writes lists the requests other than reads that reached the forge.
	Writes []string
	Others []Other
	// Traffic lists all that the forge answered itself, with no fault.
	Traffic []Exchange
	// ReadOnly is true for a token that may not resolve a thread.
	ReadOnly bool

	mu      sync.Mutex
	routes  *http.ServeMux
	reviews []review
	lastID  int
}

func start() *Server {
	s := &Server{routes: http.NewServeMux(), Base: "ba5e", Head: "c0ffee", lastID: 1000}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	jobMayRead := r.Header.Get("Job-Token") == Token && strings.HasSuffix(r.URL.Path, "/merge_requests/"+strconv.Itoa(Number))
	if r.Header.Get("Authorization") != "Bearer "+Token && !jobMayRead {
		reply(w, http.StatusUnauthorized, object{"message": "Bad credentials"})
		return
	}
	fault, faulty := s.fault(r)
	if !faulty || fault.After {
		sent, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(sent))
		if r.Method != http.MethodGet && !bytes.Contains(sent, []byte(`"query":"query`)) {
			s.Writes = append(s.Writes, r.Method+" "+r.URL.Path)
		}
		answer := httptest.NewRecorder()
		s.routes.ServeHTTP(answer, r)
		s.Traffic = append(s.Traffic, Exchange{r.Method, r.URL, answer.Code, sent, answer.Body.Bytes()})
		if !faulty {
			maps.Copy(w.Header(), answer.Header())
			w.WriteHeader(answer.Code)
			_, _ = w.Write(answer.Body.Bytes())
			return
		}
	}
	for name, values := range fault.Header {
		w.Header()[name] = values
	}
	reply(w, fault.Status, object{"message": fault.Body})
}

func (s *Server) fault(r *http.Request) (Fault, bool) {
	for i := range s.Faults {
		f := &s.Faults[i]
		if method, path, _ := strings.Cut(f.Request, " "); method == r.Method && strings.HasSuffix(r.URL.Path, path) {
			if f.Skip--; f.Skip == -1 {
				return *f, true
			}
		}
	}
	return Fault{}, false
}

func (s *Server) add(n Note) Note {
	s.lastID++
	n.ID, n.Author = s.lastID, "me"
	s.Notes = append(s.Notes, n)
	return n
}

// first returns the published note with that id that begins a thread, or nil.
func (s *Server) first(id string) *Note {
	i := slices.IndexFunc(s.Notes, func(n Note) bool { return strconv.Itoa(n.ID) == id && n.ReplyTo == 0 && !n.Draft })
	if i < 0 {
		return nil
	}
	return &s.Notes[i]
}

func notFound() (int, any) { return http.StatusNotFound, object{"message": "Not Found"} }

type object = map[string]any

func reply(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value)
}

// route serves a handler's answer. A list is paged, with the headers of both forges.
func (s *Server) route(pattern string, handle func(*http.Request) (int, any)) {
	s.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		status, value := handle(r)
		if list, ok := value.([]object); ok {
			page, _ := strconv.Atoi(r.URL.Query().Get("page"))
			page = max(page, 1)
			if page*pageSize < len(list) {
				w.Header().Set("Link", fmt.Sprintf(`<%s%s?page=%d>; rel="next"`, s.URL, r.URL.EscapedPath(), page+1))
				w.Header().Set("X-Next-Page", strconv.Itoa(page+1))
			}
			value = append([]object{}, list[min((page-1)*pageSize, len(list)):min(page*pageSize, len(list))]...)
		}
		reply(w, status, value)
	})
}

// decode refuses fields that the forge does not know, which the real ones would silently drop.
func decode(r *http.Request, into any) bool {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	return decoder.Decode(into) == nil
}

// line is a line of a file's diff. On the side that lacks it, its number is 0.
type line struct {
	old, new, hunk int
	code           string
}

func (s *Server) lines(path string) (File, []line) {
	for _, f := range s.Files {
		if f.Path != path {
			continue
		}
		var lines []line
		var onOld, onNew, hunk int
		for text := range strings.Lines(f.Patch) {
			l := line{hunk: hunk, code: fmt.Sprintf("%x_%d_%d", sha1.Sum([]byte(path)), onOld, onNew)}
			if text[0] == '@' {
				header := strings.Fields(text)
				_, _ = fmt.Sscanf(header[1], "-%d", &onOld)
				_, _ = fmt.Sscanf(header[2], "+%d", &onNew)
				hunk++
			}
			if text[0] == ' ' || text[0] == '-' {
				l.old, onOld = onOld, onOld+1
			}
			if text[0] == ' ' || text[0] == '+' {
				l.new, onNew = onNew, onNew+1
			}
			if l.old+l.new > 0 {
				lines = append(lines, l)
			}
		}
		return f, lines
	}
	return File{}, nil
}

// Do runs use between requests, for a test whose client is another process.
func (s *Server) Do(use func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	use()
}
