package eval

import (
	"fmt"
	"strings"

	"ripple/internal/data/symbol"
)

// known is how a suite names a symbol: Name, FILE::Name or FILE:LINE. Several that would each do are joined by |.
type known string

func (k known) matches(s symbol.Symbol) bool {
	for one := range strings.SplitSeq(string(k), "|") {
		switch strings.TrimSpace(one) {
		case s.Name, s.File + "::" + s.Name, fmt.Sprintf("%s:%d", s.File, s.Line):
			return true
		}
	}
	return false
}
