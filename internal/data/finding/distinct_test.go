package finding

import "testing"

func TestDistinct(t *testing.T) {
	for _, test := range []struct {
		earlier, later Finding
		want           bool
	}{
		{Finding{Severity: Nit, Title: "Missing null check on user"}, Finding{Severity: Nit, Title: "Missing permission check on user"}, true},
		{Finding{Severity: Nit, Title: "Query string is hard to read"}, Finding{Severity: Minor, Title: "Injection through the query string"}, true},
		{Finding{Severity: Nit, Title: "Unchecked path"}, Finding{Severity: Critical, Title: "Unchecked path allows traversal"}, true},
		{Finding{Severity: Nit, Title: "Wrong", Body: "A typo."}, Finding{Severity: Major, Title: "Wrong", Body: "It deletes every row."}, true},
		{Finding{Severity: Nit, Title: "Missing null check on user"}, Finding{Severity: Major, Title: "User is not checked for None"}, false},
		{Finding{Severity: Minor, Title: "Division by zero"}, Finding{Severity: Major, Title: "An empty list divides by zero"}, false},
		{Finding{Severity: Major, Title: "The loop exceeds the buffer"}, Finding{Severity: Major, Title: "Buffer overflow in the loop"}, false},
	} {
		if got := Distinct(test.earlier, test.later); got != test.want {
			t.Errorf("%q, then %q: got %v", test.earlier.Title, test.later.Title, got)
		}
	}
}
