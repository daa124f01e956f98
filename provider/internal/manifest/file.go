package manifest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/raygate/raygate/provider/internal/kinds"
	"github.com/raygate/raygate/provider/internal/report"
	"github.com/raygate/raygate/provider/internal/textfile"
	"github.com/raygate/raygate/provider/internal/yamltree"
)

// MaxFileBytes is the most that is read of one file or of standard input.
const MaxFileBytes = 128 << 20

// excerptWidth is the most characters shown of a line.
const excerptWidth = 160

// File is one input.
type File struct {
	Name  string
	Stdin bool
	// Named says that the user named the file, rather than a folder that holds it.
	Named bool
	// Data is the file's bytes, and Text is what they decode to.
	Data      []byte
	Text      string
	Documents []*Document

	namespace string
	kinds     kinds.List
	err       error
	// These two are computed on first use, since only a file with findings needs them.
	lineStarts  func() []int
	secretLines func() map[int]bool
}

func (f *File) load(stdin io.Reader) {
	if f.err != nil {
		return
	}
	if f.Data, f.err = f.read(stdin); f.err != nil {
		return
	}
	var text string
	text, f.err = textfile.Decode(f.Data)
	f.split(text)
}

func (f *File) split(text string) {
	f.Text = text
	f.lineStarts = sync.OnceValue(f.findLineStarts)
	f.secretLines = sync.OnceValue(f.findSecretLines)
	for _, span := range yamltree.Split(f.Text) {
		f.Documents = append(f.Documents, &Document{File: f, Span: span})
	}
}

func (f *File) read(from io.Reader) ([]byte, error) {
	tooLarge := fmt.Errorf("larger than the limit of %d MiB. Split it, or leave it out with --exclude", MaxFileBytes>>20)
	if !f.Stdin {
		file, err := os.Open(f.Name)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		if info, err := file.Stat(); err == nil && info.Size() > MaxFileBytes {
			return nil, tooLarge
		}
		from = file
	}
	data, err := io.ReadAll(io.LimitReader(from, MaxFileBytes+1))
	if len(data) > MaxFileBytes {
		return nil, tooLarge
	}
	return data, err
}

// Faults returns a finding if the file could not be read, and one for each document that could not
// be parsed. The result is false if there are none.
func (f *File) Faults() (report.Subject, bool) {
	subject := report.Subject{File: f.Name, Unjudged: true}
	if f.err != nil {
		cause := f.err
		if inner := (*fs.PathError)(nil); errors.As(cause, &inner) {
			cause = inner.Err
		}
		subject.Add(unreadable("cannot read the file: " + cause.Error()))
	}
	for _, document := range f.Documents {
		if document.err == nil {
			continue
		}
		finding := f.place(unreadable(document.err.Cause), document.Offset+document.err.Offset)
		// A document that could not be read may be a Secret.
		finding.Excerpt = ""
		subject.Add(finding)
	}
	return subject, len(subject.Findings) > 0
}

func unreadable(cause string) report.Finding {
	return report.Finding{Severity: report.Error, Code: report.FileUnreadable, Message: report.FileUnreadable + ": " + cause + "."}
}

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

// place gives a finding the line, column and excerpt of an offset in the file.
func (f *File) place(finding report.Finding, offset int) report.Finding {
	finding.Line = f.line(offset)
	start := f.lineStarts()[finding.Line-1]
	before := strings.TrimPrefix(f.Text[start:offset], textfile.BOM)
	finding.Column = utf8.RuneCountInString(before) + 1
	if f.secretLines()[finding.Line] {
		return finding
	}
	near := f.Text[:min(len(f.Text), offset+utf8.UTFMax*excerptWidth+1)]
	if before = strings.TrimLeft(before, " \t"); len(before) > excerptWidth/2 {
		before = "..."
	}
	excerpt := []rune(strings.TrimSpace(before + near[offset:yamltree.LineEnd(near, offset)]))
	if len(excerpt) > excerptWidth {
		excerpt = append(excerpt[:excerptWidth], '.', '.', '.')
	}
	finding.Excerpt = string(excerpt)
	return finding
}
