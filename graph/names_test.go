package graph

import (
	"fmt"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"ripple/graph/internal/framework/schema"
	"ripple/internal/data/impact"
)

const migratedShop = `
-- migrations/1.sql --
CREATE TABLE orders (id int, total int);
-- +migrations/2.sql --
ALTER TABLE orders ADD COLUMN note text;
ALTER TABLE orders DROP COLUMN total;
-- +mail.py --
import os
host = os.environ["SMTP_HOST"]
port = os.getenv("SMTP_PORT", "25")
`

func TestAChangeTellsDroppedColumnsAndRequiredVariables(t *testing.T) {
	set := Analyse(readChange(txtar.Parse([]byte(migratedShop))), Cache{}).set()
	pairs, err := set.Links(t.Context(), set.Files())
	var got []string
	for _, pair := range pairs {
		if l := set.Query(pair.Side()).Links.Link(pair.Def()); pair.How == impact.Added || pair.How == impact.Deleted {
			got = append(got, fmt.Sprint(pair.How, " ", l.Declares.Label(), " ", l.Optional))
		}
	}
	slices.Sort(got)
	want := []string{"added SMTP_HOST false", "added SMTP_PORT true", "added orders.note false", "deleted orders.total false"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("the links that differ are %q (%v)", got, err)
	}
	if file, line, _ := schema.Column.Ended(set.Head.World, "orders.total"); file != "migrations/2.sql" || line != 2 {
		t.Errorf("the column is dropped at %s:%d", file, line)
	}
}
