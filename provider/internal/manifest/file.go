package manifest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/raygate/raygate/provider/internal/report"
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
	// Named says that the file was asked for, not found in a folder.
	Named     bool
	Text      string
	Encoding  yamltree.Encoding
	Documents []*Document

	namespace string
	err       error
	// lines gives the offset of each line, and secret the numbers of those that a Secret is written on.
	lines  func() []int
	secret func() map[int]bool
}

func (f *File) load(stdin io.Reader) {
	if f.err != nil {
		return
	}
	var data []byte
	if data, f.err = f.read(stdin); f.err != nil {
		return
	}
	var text string
	text, f.Encoding, f.err = yamltree.Decode(data)
	f.split(text)
}

func (f *File) split(text string) {
	f.Text = text
	f.lines = sync.OnceValue(f.findLines)
	f.secret = sync.OnceValue(f.findSecrets)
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

// Faults describes the file, if it could not be read, or its documents that could not be parsed.
func (f *File) Faults() (report.Subject, bool) {
	subject := report.Subject{File: f.Name, Unjudged: true}
	if f.err != nil {
		cause := f.err
		if inner := (*fs.PathError)(nil); errors.As(cause, &inner) {
			cause = inner.Err
		}
		subject.Add(unreadable("cannot read the file: " + cause.Error()))
	}
	// Of text that does not parse, nobody can say which lines are a Secret's.
	mayHoldSecret := sync.OnceValue(func() bool {
		return regexp.MustCompile(`(?i)\bsecret\b|data"?\s*:\s*\{?\s*"?\.|stringData|dockerc|auths|passw|token`).MatchString(f.Text)
	})
	for _, document := range f.Documents {
		if document.fault == nil {
			continue
		}
		finding := f.place(unreadable(document.fault.Cause), document.Offset+document.fault.Offset)
		if mayHoldSecret() {
			finding.Excerpt = ""
		}
		subject.Add(finding)
	}
	return subject, len(subject.Findings) > 0
}

func unreadable(cause string) report.Finding {
	return report.Finding{Severity: report.Error, Code: report.FileUnreadable, Message: report.FileUnreadable + ": " + cause + "."}
}

func (f *File) findLines() []int {
	starts := []int{0}
	for at := yamltree.NextLine(f.Text, 0); at < len(f.Text); at = yamltree.NextLine(f.Text, at) {
		starts = append(starts, at)
	}
	return starts
}

func (f *File) line(offset int) int {
	line, _ := slices.BinarySearch(f.lines(), offset+1)
	return line
}

// place gives a finding the line, column and excerpt of an offset in the file.
func (f *File) place(finding report.Finding, offset int) report.Finding {
	finding.Line = f.line(offset)
	start := f.lines()[finding.Line-1]
	before := strings.TrimPrefix(f.Text[start:offset], "\ufeff")
	finding.Column = utf8.RuneCountInString(before) + 1
	if f.secret()[finding.Line] {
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
