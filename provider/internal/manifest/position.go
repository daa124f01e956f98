package manifest

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/raygate/raygate/provider/internal/manifest/yamltree"
	"github.com/raygate/raygate/provider/internal/textfile"
)

func (f *File) findLineStarts() []int {
	starts := []int{0}
	for at := yamltree.NextLine(f.Text, 0); at < len(f.Text); at = yamltree.NextLine(f.Text, at) {
		starts = append(starts, at)
	}
	return starts
}

func (f *File) line(offset int) int {
	line, _ := slices.BinarySearch(f.lineStarts(), offset+1)
	return line
}

// position describes an offset in the file.
func (f *File) position(offset int) Position {
	line := f.line(offset)
	before := strings.TrimPrefix(f.Text[f.lineStarts()[line-1]:offset], textfile.BOM)
	return Position{File: f.Name, Line: line, Column: utf8.RuneCountInString(before) + 1}
}
