package themes

import (
	"math"

	"github.com/lucasb-eyer/go-colorful"
)

// minContrast is WCAG's ratio for body text, or its ratio for marks where the role is meant to recede.
func minContrast(fg Role) float64 {
	switch fg {
	case Border:
		return 1.2
	case Faint:
		return 3
	}
	return 4.5
}

func luminance(c colorful.Color) float64 {
	r, g, b := c.LinearRgb()
	return 0.2126*r + 0.7152*g + 0.0722*b
}

func contrast(a, b colorful.Color) float64 {
	x, y := luminance(a)+0.05, luminance(b)+0.05
	return max(x, y) / min(x, y)
}

// legible moves fg towards white or black until, as the terminal will show it, it stands out from bg.
func legible(fg, bg colorful.Color, least float64, shown func(colorful.Color) colorful.Color) colorful.Color {
	pole, white := colorful.Color{}, colorful.Color{R: 1, G: 1, B: 1}
	if contrast(white, bg) > contrast(pole, bg) {
		pole = white
	}
	const steps = 20
	for step := range steps {
		if c := shown(fg.BlendRgb(pole, float64(step)/steps)); contrast(c, rounded(bg)) >= least {
			return c
		}
	}
	return pole
}

func rounded(c colorful.Color) colorful.Color {
	r, g, b := c.RGB255()
	return colorful.Color{R: float64(r) / 255, G: float64(g) / 255, B: float64(b) / 255}
}

// The 256 colours are sixteen that the user sets, a 6×6×6 cube, and a ramp of greys.
const (
	firstCube = 16
	firstGrey = 232
)

func xterm(index int) colorful.Color {
	if index >= firstGrey {
		grey := float64(8+10*(index-firstGrey)) / 255
		return colorful.Color{R: grey, G: grey, B: grey}
	}
	levels := [...]float64{0, 95, 135, 175, 215, 255}
	i := index - firstCube
	return colorful.Color{R: levels[i/36] / 255, G: levels[i/6%6] / 255, B: levels[i%6] / 255}
}

func nearest(c colorful.Color, first, last int) int {
	best, least := first, math.Inf(1)
	for index := first; index <= last; index++ {
		if distance := c.DistanceRiemersma(xterm(index)); distance < least {
			best, least = index, distance
		}
	}
	return best
}

// cubeTint returns the colour of the cube that lies some steps from black, or from white, towards a hue.
func cubeTint(hue colorful.Color, steps int, dark bool) int {
	low, high := min(hue.R, hue.G, hue.B), max(hue.R, hue.G, hue.B)
	index := 0
	for _, channel := range [...]float64{hue.R, hue.G, hue.B} {
		level := 0
		if channel-low >= 0.6*(high-low) {
			level = steps
		}
		if !dark {
			level += 5 - steps
		}
		index = index*6 + level
	}
	return firstCube + index
}
