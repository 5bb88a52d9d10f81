package themes

import (
	"slices"

	"github.com/lucasb-eyer/go-colorful"
)

// palette is a built-in theme: its background, text and accent; its colours for added, deleted, moved and
// warning; and those for keyword, type, function, string, number, comment and operator.
type palette struct {
	name   string
	base   [3]uint32
	diff   [4]uint32
	syntax [7]uint32
}

// palettes lists the built-in themes. Those named after well-known palettes take their hues from them.
var palettes = [...]palette{
	{Dark, [...]uint32{0x12161f, 0xd3dae8, 0x5cc8e8}, [...]uint32{0x5fd38d, 0xff7a85, 0xb99cff, 0xf0c061},
		[...]uint32{0xc7a2ff, 0x63d6c6, 0x7fb8ff, 0xa9d98a, 0xf5a97f, 0x8591a8, 0x9fb0cc}},
	{Light, [...]uint32{0xfcfcfa, 0x232a36, 0x0a6fa8}, [...]uint32{0x16803c, 0xcc2936, 0x7a45d1, 0x9a6200},
		[...]uint32{0x8236c7, 0x0b7268, 0x1a5bc4, 0x3b7014, 0xb04a0c, 0x667085, 0x4a5872}},
	{"colorblind-dark", [...]uint32{0x14171c, 0xdde1e8, 0xc9b8ff}, [...]uint32{0x5aa9ff, 0xff9436, 0xe08fd0, 0xf0e442},
		[...]uint32{0xcfa8f5, 0x7fd8e8, 0x9cc7ff, 0xe8dc9a, 0xffb98a, 0x8c95a3, 0xaab3c2}},
	{"colorblind-light", [...]uint32{0xffffff, 0x1f2328, 0x5b3fb5}, [...]uint32{0x0a62d0, 0xb84e00, 0xa23b8f, 0x7a6a00},
		[...]uint32{0x7436b8, 0x0a6a7d, 0x0b4fa8, 0x6b5a00, 0x9c4400, 0x636c78, 0x464f5c}},
	{"high-contrast", [...]uint32{0x000000, 0xffffff, 0x4de1ff}, [...]uint32{0x4dff88, 0xff8080, 0xe0a3ff, 0xffe14d},
		[...]uint32{0xf0b3ff, 0x66ffe6, 0x99ccff, 0xccff99, 0xffc285, 0xc2c2c2, 0xffffff}},
	{"catppuccin-mocha", [...]uint32{0x1e1e2e, 0xcdd6f4, 0xb4befe}, [...]uint32{0xa6e3a1, 0xf38ba8, 0xcba6f7, 0xf9e2af},
		[...]uint32{0xcba6f7, 0xf9e2af, 0x89b4fa, 0xa6e3a1, 0xfab387, 0x9399b2, 0x89dceb}},
	{"catppuccin-latte", [...]uint32{0xeff1f5, 0x4c4f69, 0x1e66f5}, [...]uint32{0x40a02b, 0xd20f39, 0x8839ef, 0xdf8e1d},
		[...]uint32{0x8839ef, 0x179299, 0x1e66f5, 0x40a02b, 0xfe640b, 0x7c7f93, 0x209fb5}},
	{"dracula", [...]uint32{0x282a36, 0xf8f8f2, 0xbd93f9}, [...]uint32{0x50fa7b, 0xff5555, 0xff79c6, 0xffb86c},
		[...]uint32{0xff79c6, 0x8be9fd, 0x50fa7b, 0xf1fa8c, 0xbd93f9, 0x6272a4, 0xff79c6}},
	{"gruvbox-dark", [...]uint32{0x282828, 0xebdbb2, 0x83a598}, [...]uint32{0xb8bb26, 0xfb4934, 0xd3869b, 0xfabd2f},
		[...]uint32{0xfb4934, 0xfabd2f, 0x8ec07c, 0xb8bb26, 0xd3869b, 0x928374, 0xfe8019}},
	{"nord", [...]uint32{0x2e3440, 0xd8dee9, 0x88c0d0}, [...]uint32{0xa3be8c, 0xbf616a, 0xb48ead, 0xebcb8b},
		[...]uint32{0x81a1c1, 0x8fbcbb, 0x88c0d0, 0xa3be8c, 0xb48ead, 0x7b88a1, 0x81a1c1}},
	{"solarized-light", [...]uint32{0xfdf6e3, 0x073642, 0x268bd2}, [...]uint32{0x859900, 0xdc322f, 0x6c71c4, 0xb58900},
		[...]uint32{0x859900, 0xb58900, 0x268bd2, 0x2aa198, 0xd33682, 0x657b83, 0x586e75}},
}

func builtin(name string) (colors map[Role]colorful.Color, ok bool) {
	if name == Terminal {
		name = Dark // its colours are never shown
	}
	i := slices.IndexFunc(palettes[:], func(p palette) bool { return p.name == name })
	if i < 0 {
		return nil, false
	}
	p := palettes[i]
	colors = map[Role]colorful.Color{Background: rgb(p.base[0]), Text: rgb(p.base[1])}
	for i, hex := range slices.Concat(p.base[2:], p.diff[:], p.syntax[:]) {
		colors[Accent+Role(i)] = rgb(hex)
	}
	return colors, true
}

func rgb(hex uint32) colorful.Color {
	return colorful.Color{R: float64(hex>>16) / 255, G: float64(hex>>8&0xff) / 255, B: float64(hex&0xff) / 255}
}
