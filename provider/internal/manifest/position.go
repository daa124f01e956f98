package manifest

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/raygate/raygate/provider/internal/manifest/yamltree"
	"github.com/raygate/raygate/provider/internal/textfile"
)

// excerptWidth is the most characters shown of a line.
const excerptWidth = 160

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
	at := Position{File: f.Name, Line: line, Column: utf8.RuneCountInString(before) + 1}
	if f.secretLines()[line] {
		return at
	}
	near := f.Text[:min(len(f.Text), offset+utf8.UTFMax*excerptWidth+1)]
	before = strings.TrimLeft(before, " \t")
	if len(before) > excerptWidth/2 {
		before = "..."
	}
	excerpt := []rune(strings.TrimSpace(before + near[offset:yamltree.LineEnd(near, offset)]))
	if len(excerpt) > excerptWidth {
		excerpt = append(excerpt[:excerptWidth], '.', '.', '.')
	}
	at.Excerpt = string(excerpt)
	return at
}
