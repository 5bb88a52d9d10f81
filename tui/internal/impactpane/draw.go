package impactpane

import (
	"path"
	"strings"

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
		end = n.place(hunkFolder, room-n.label.Width())
	}
	line = append(append(line, n.clipLabel(room-end.Width())...), tags...)
	return ui.Spread(line.Then(n.aside...), append(ui.Line{ui.Space(1)}, end...).Then(ui.Space(1)), width)
}

// clipLabel keeps the last part of a name whole if it can, and the start of its owner, since owners tend to end
// alike: "OwnerCo….check" for "OwnerController.check".
func (n *node) clipLabel(width int) ui.Line {
	const leastOwner = 4
	if n.label.Width() <= width {
		return n.label
	}
	mark, name := n.label[:len(n.label)-1], n.label[len(n.label)-1:]
	last, room := ui.Plain.Text(ui.LastName(name.String())).Width(), width-mark.Width()
	if sentence := strings.Contains(name.String(), " "); sentence || last == name.Width() { // such as a test's title
		return mark.Then(name.ClipMiddle(room)...)
	}
	if owner := room - last - 1; owner >= leastOwner {
		return mark.Then(name.Clip(owner)...).Then(name.Cut(name.Width()-last-1, ui.Far)...)
	}
	return mark.Then(name.Cut(name.Width()-last, ui.Far).ClipMiddle(room)...)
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

// place names a line in the room that a name leaves, since a name says more than its file. The file's folder comes
// first if it is another than the hunk's, and the row's aside fits too.
func (n *node) place(hunkFolder string, room int) ui.Line {
	const leastFile = 8
	file, line, aside := n.show.File, n.show.Line, n.aside.Width()
	name, number := ui.Line{ui.Faint.Text(path.Base(file))}, ui.Faint.Text(ui.Place("", line))
	if folder := path.Dir(file); folder != hunkFolder && folder != "." {
		if long := append(ui.Line{ui.Faint.Text(path.Base(folder) + "/")}, name...).Then(number); long.Width()+aside <= room {
			return long
		}
	}
	owner, _, _ := strings.Cut(path.Base(file), ".")
	namedAfterOwner := strings.Contains(n.label.String(), owner+".")
	switch room -= number.Width(); {
	case room >= 0 && room < name.Width() && namedAfterOwner:
		return ui.Line{number}
	case room < min(name.Width(), leastFile):
		return nil
	}
	if room < name.Width() { // the extension says least
		name = ui.Line{ui.Faint.Text(strings.TrimSuffix(path.Base(file), path.Ext(file)) + "…")}
	}
	return name.Clip(room).Then(number)
}
