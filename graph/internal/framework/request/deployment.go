package request

import (
	"regexp"

	"ripple/graph/internal/link"
)

var (
	deploymentFile = regexp.MustCompile(`(?i)/(?:vercel\.json|fly\.toml|Dockerfile[^/]*|[^/]*(?:compose|deployment)[^/]*\.ya?ml)$`)
	// deployedPath matches "path": "/api/cron/tidy", and curl http://localhost:8080/health.
	deployedPath = regexp.MustCompile(`(?:\bpath"?\s*[:=]\s*"?|://(?:localhost|127\.0\.0\.1)(?::[\w${}]+)?)(/[\w/.-]+)`)
)

// inDeployment finds the paths that a platform is told to request. A path may also be a folder's, so each is unsure.
func inDeployment(m link.Match) (found []link.Found) {
	content := m.Content()
	for _, at := range deployedPath.FindAllSubmatchIndex(content, -1) {
		found = append(found, link.Found{Text: link.RouteText("GET", string(content[at[2]:at[3]])), Pos: uint32(at[2]), Unsure: true})
	}
	return found
}
