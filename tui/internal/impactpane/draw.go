package impactpane

import (
	"path"

	"ripple/tui/internal/ui"
)

// draw names the folder of a place only when it is not the hunk's own.
func (r row) draw(width int, hunkFolder string) ui.Line {
	guide := ui.Line{ui.Faint.Text(r.guide)}.ClipStart(width / 2)
	line := append(ui.Line{ui.Space(1)}, guide...)
	n := r.node
	if n.label == nil {
		return append(line, r.text...).Clip(width - 1)
	}
	switch {
	case n.show == nil && r.open:
		line = append(line, ui.Faint.Text("▾ "))
	case n.show == nil:
		line = append(line, ui.Faint.Text("▸ "))
	}
	tags, end := r.tags(), n.figure
	room := width - 2 - line.Width() - tags.Width()
	if end == nil && n.show != nil {
		end = place(n.show.File, n.show.Line, hunkFolder, room-n.label.Width()-n.aside.Width())
		spare := room - n.minWidth()
		dispensable := n.isTest || spare < 8 // a name says more than its file
		if end.Width() > spare && dispensable {
			end = nil
		} else {
			end = end.ClipStart(spare)
		}
	}
	line = append(append(line, n.clipLabel(room-end.Width())...), tags...)
	return ui.Spread(line.Then(n.aside...), append(ui.Line{ui.Space(1)}, end...).Then(ui.Space(1)), width)
}

// minWidth returns the width of the label with only the last part of its name: "…Method" for "Type.Method".
func (n *node) minWidth() int {
	name := n.label[len(n.label)-1:]
	if n.isTest {
		return n.label.Width()
	}
	return min(n.label.Width()-name.Width()+1+ui.Plain.Text(ui.LastName(name.String())).Width(), n.label.Width())
}

// clipLabel shortens a name's owner first, and then its middle.
func (n *node) clipLabel(width int) ui.Line {
	if width < n.minWidth() {
		return n.label.ClipMiddle(width)
	}
	mark, name := n.label[:len(n.label)-1], n.label[len(n.label)-1:]
	return mark.Then(name.ClipStart(width - mark.Width())...)
}

// tags returns what follows a label and stays when a narrow pane clips it.
func (r row) tags() ui.Line {
	n := r.node
	tags := n.tags
	if len(n.sites) > 0 {
		tags = tags.Then(ui.Faint.Textf(" ×%d", len(n.sites)+1))
	}
	if n.show != nil && r.closed {
		tags = tags.Then(ui.Faint.Text(" ▸"))
	}
	if n.caller != nil && n.caller.note != "" {
		tags = tags.Then(ui.Muted.Text(" · " + n.caller.note))
	}
	return tags
}

// place names a line by its file, after the file's folder if that is another and there is room.
func place(file string, line int, hunkFolder string, room int) ui.Line {
	short := ui.Line{ui.Faint.Text(ui.Place(path.Base(file), line))}
	if folder := path.Dir(file); folder != hunkFolder && folder != "." {
		if long := append(ui.Line{ui.Faint.Text(path.Base(folder) + "/")}, short...); long.Width() <= room {
			return long
		}
	}
	return short
}
