package jobs

// The names of the jobs of which only the latest matters. Those that [Runner.Busy] returns show in the footer.
const (
	Loading            = "loading" // another commit or base
	Reloading          = "reloading"
	Reading            = "reading" // every changed file
	Watching           = "watching"
	ListingCommits     = "listing commits"
	ListingUncommitted = "listing uncommitted files"
	Comparing          = "comparing"        // with the last round
	Tracing            = "tracing"          // the hunk under the cursor
	Checking           = "checking"         // the whole change
	CheckingCommits    = "checking commits" // without what is uncommitted
	Looking            = "looking"          // for a place to jump to
	Previewing         = "previewing"
	Rereading          = "rereading" // the visited file, after an edit
	Searching          = "searching" // the code in view
	Matching           = "matching"  // the finder's query
	Working            = "working"   // on a page's content
	Reviewing          = "reviewing"
	Posting            = "posting"
	Fetching           = "fetching" // the request's threads
	Polling            = "polling"  // the saved review
)

// Busy names the running job that the user is most likely to be waiting for, or returns "".
func (r *Runner) Busy() string {
	for _, name := range [...]string{Reviewing, Posting, Working, Loading, Looking, Searching, Tracing, Reading, Checking} {
		if r.Running(name) {
			return name
		}
	}
	return ""
}
