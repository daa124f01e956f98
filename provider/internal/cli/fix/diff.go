package fix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

const (
	noNewline = "\n\\ No newline at end of file\n"
	// emptyContext is a line of context that has no characters. git apply takes a hunk that ends with
	// no context at all for the end of the file. With this it finds the place, and so does patch.
	emptyContext = noNewline

	maskedNotice = "# A changed line may hold a secret, so part of it is masked and this diff does not apply. Use -w.\n"
)

// version is a file's text, and the same line for line without what may be secret.
type version struct{ text, redacted string }

// diffLine is one line of a hunk.
type diffLine struct {
	sign byte
	// before and after are its numbers in the two versions, or those of the next line in the version that lacks it.
	before, after int
	// text is redacted, and masked says that it differs from the file's.
	text   string
	masked bool
}

func (l diffLine) isChange() bool { return l.sign != ' ' }

// unified is a diff that shows nothing that may be secret. A hunk's context ends before any line that would.
func unified(name string, before, after version) string {
	var hunks strings.Builder
	notice := ""
	for _, lines := range hunksOf(before, after) {
		if slices.ContainsFunc(lines, func(l diffLine) bool { return l.masked && l.isChange() }) {
			notice = maskedNotice
		}
		for {
			cut := slices.IndexFunc(lines, func(l diffLine) bool { return l.masked && !l.isChange() })
			if cut < 0 {
				writeHunk(&hunks, lines)
				break
			}
			writeHunk(&hunks, endedEarly(lines[:cut], lines[cut]))
			lines = lines[cut+1:]
		}
	}
	return fmt.Sprintf("%sdiff a/%[2]s b/%[2]s\n--- a/%[2]s\n+++ b/%[2]s\n%s", notice, name, hunks.String())
}

// hunksOf reads the hunks of an ordinary diff, and puts the redacted lines in them.
func hunksOf(before, after version) (hunks [][]diffLine) {
	from, to := strings.SplitAfter(before.redacted, "\n"), strings.SplitAfter(after.redacted, "\n")
	var next diffLine
	for text := range strings.Lines(string(diff.Diff("", []byte(before.text), "", []byte(after.text)))) {
		if _, err := fmt.Sscanf(text, "@@ -%d,%d +%d", &next.before, new(int), &next.after); err == nil {
			hunks = append(hunks, nil)
			continue
		}
		if len(hunks) == 0 || text[0] == '\\' {
			continue
		}
		line := next
		line.sign = text[0]
		if line.sign != '+' {
			line.text = from[next.before-1]
			next.before++
		}
		if line.sign != '-' {
			line.text = to[next.after-1]
			next.after++
		}
		line.masked = strings.TrimSuffix(line.text, "\n") != strings.TrimSuffix(text[1:], "\n")
		if !strings.HasSuffix(line.text, "\n") {
			line.text += noNewline
		}
		hunks[len(hunks)-1] = append(hunks[len(hunks)-1], line)
	}
	return hunks
}

// endedEarly is the hunk above a line that cannot be shown. It has no more context above its
// changes than below them, since patch takes that too for the end of the file.
func endedEarly(lines []diffLine, hidden diffLine) []diffLine {
	above := slices.IndexFunc(lines, diffLine.isChange)
	if above < 0 {
		return nil
	}
	if lines[len(lines)-1].isChange() {
		hidden.text = emptyContext
		lines = append(slices.Clone(lines), hidden)
	}
	below := 0
	for !lines[len(lines)-1-below].isChange() {
		below++
	}
	return lines[max(above-below, 0):]
}

// writeHunk writes nothing for lines that are only context.
func writeHunk(out *strings.Builder, lines []diffLine) {
	if !slices.ContainsFunc(lines, diffLine.isChange) {
		return
	}
	span := func(first int, absent byte) string {
		count := len(slices.DeleteFunc(slices.Clone(lines), func(l diffLine) bool { return l.sign == absent }))
		if count == 0 {
			first-- // An empty range is named by the line above it.
		}
		return fmt.Sprintf("%d,%d", first, count)
	}
	fmt.Fprintf(out, "@@ -%s +%s @@\n", span(lines[0].before, '+'), span(lines[0].after, '-'))
	for _, line := range lines {
		if line.text != emptyContext {
			out.WriteByte(line.sign)
		}
		out.WriteString(line.text)
	}
}
