package check

import (
	"cmp"
	"slices"
	"strings"

	"ripple/graph/internal/changed"
	"ripple/graph/internal/mention"
	"ripple/graph/internal/query"
	"ripple/internal/data/impact"
)

// doubt is a reason why evidence may mislead, in the words that its warning prints.
type doubt string

const (
	// doubtInferred is the one doubt that other evidence can lift; see [pass.isConfirmed].
	doubtInferred     doubt = "what the name refers to was inferred"
	doubtGuessed      doubt = "where the name comes from is a guess"
	doubtUnresolved   doubt = "ripple cannot tell what the name refers to now"
	doubtByName       doubt = "only the name matches"
	doubtUnreadBase   doubt = "a supertype that ripple cannot read may supply it"
	doubtUnreadCode   doubt = "a macro, a generator or a library may supply it"
	doubtDynamic      doubt = "it may be supplied at run time"
	doubtSyntaxError  doubt = "a file did not parse cleanly"
	doubtIgnoredFile  doubt = "its file is now ignored by git, so a build may generate it"
	doubtNotCompiled  doubt = "no compiler checks this"
	doubtDecorator    doubt = "a decorator may change it"
	doubtLenient      doubt = "the language allows any number of arguments"
	doubtNarrowed     doubt = "the receiver may be of another type here"
	doubtNoInstance   doubt = "the class may be meant as abstract"
	doubtSetOutside   doubt = "code outside this repository may set it"
	doubtNoConversion doubt = "no code was found that uses it as that interface"
)

type doubts []doubt

// when returns the doubts with one more, if a condition holds.
func (ds doubts) when(holds bool, d doubt) doubts {
	if !holds || slices.Contains(ds, d) {
		return ds
	}
	return append(slices.Clip(ds), d)
}

// because returns one doubt if a condition holds, and else none.
func because(holds bool, d doubt) doubts { return doubts(nil).when(holds, d) }

func (ds doubts) String() string {
	reasons := make([]string, len(ds))
	for i, d := range ds {
		reasons[i] = string(d)
	}
	return strings.Join(reasons, "; ")
}

// setLevels turns a check's evidence into results. It is a break if the check can prove one and no doubt is left.
// Anything else is a warning, which prints its doubts.
func (p *pass) setLevels(c check, found []evidence) (results []impact.Check) {
	for _, e := range found {
		if c.canBreak && len(e.doubts) == 0 {
			p.confirmed[e.causeAt] = true
		}
	}
	for _, e := range p.withoutFloods(withoutRepeats(found)) {
		result := impact.Check{
			Rule: c.name, Level: impact.Warning, Place: e.at, Message: e.message,
			Cause: e.causeAt, Symbol: e.subject,
		}
		if e.subject == "" {
			result.Symbol = query.Name(cmp.Or(e.cause.Before, e.cause.After))
		}
		switch {
		case p.isDoubted(e):
			result.Message += " (unsure: " + e.doubts.String() + ")"
		case c.canBreak:
			result.Level = impact.Break
		}
		results = append(results, result)
	}
	return results
}

// isDoubted reports whether evidence has a doubt that nothing lifts.
func (p *pass) isDoubted(e evidence) bool {
	isLifted := slices.Equal(e.doubts, doubts{doubtInferred}) && p.isConfirmed(e)
	return len(e.doubts) > 0 && !isLifted
}

// isConfirmed reports whether a second sign rules out a wrong inference: the cause provably breaks another place,
// or has a name of several words that nothing else in the repository bears.
//
//	def ship(cart):          # every caller passes a Cart
//	    cart.total_weight()  # deleted, and no other class has one
func (p *pass) isConfirmed(e evidence) bool {
	if _, known := p.confirmed[e.causeAt]; !known {
		p.confirmed[e.causeAt] = e.cause.Before.Ok() && p.hadUniqueName(e.cause)
	}
	return p.confirmed[e.causeAt]
}

func (p *pass) hadUniqueName(s changed.Symbol) bool {
	return mention.Distinctive(s.Before.Name()) && !p.hasNamesake(s)
}
