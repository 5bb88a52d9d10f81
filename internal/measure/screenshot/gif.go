//go:build unix

package main

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// rasterise turns an SVG picture into a PNG.
func rasterise(svg string) ([]byte, error) {
	convert := exec.Command("rsvg-convert", "--zoom", *zoom)
	convert.Stdin, convert.Stderr = strings.NewReader(svg), os.Stderr
	return convert.Output()
}

// animate joins SVG pictures into a GIF that repeats.
func animate(frames []string) ([]byte, error) {
	const delay = 400 // hundredths of a second: time to read a screen
	var animation gif.GIF
	for _, svg := range frames {
		data, err := rasterise(svg)
		if err != nil {
			return nil, err
		}
		full, err := png.Decode(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		reduced := image.NewPaletted(full.Bounds(), commonest(full))
		draw.Draw(reduced, full.Bounds(), full, image.Point{}, draw.Src)
		animation.Image, animation.Delay = append(animation.Image, reduced), append(animation.Delay, delay)
	}
	var out bytes.Buffer
	err := gif.EncodeAll(&out, &animation)
	return out.Bytes(), err
}

// commonest returns the 256 colours that a picture uses most.
func commonest(picture image.Image) (palette color.Palette) {
	counts := map[color.RGBA]int{}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			counts[color.RGBAModel.Convert(picture.At(x, y)).(color.RGBA)]++
		}
	}
	colours := slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.R, b.R), cmp.Compare(a.G, b.G), cmp.Compare(a.B, b.B))
	})
	for _, c := range colours[:min(len(colours), 256)] {
		palette = append(palette, c)
	}
	return palette
}
