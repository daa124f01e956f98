package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
)

// ANSI styles.
const (
	plain  = ""
	bold   = "1"
	faint  = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

const (
	indent = "  "
	widest = 110
)

// screen wraps text, and colours it on a terminal.
type screen struct {
	out    io.Writer
	width  int
	colour bool
	start  time.Time
}

func newScreen(out io.Writer) *screen {
	s := &screen{out: out, width: widest, start: time.Now()}
	if file, ok := out.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			s.width, s.colour = min(width, widest), os.Getenv("NO_COLOR") == ""
		}
	}
	return s
}

func (s *screen) heading(text string) {
	s.line(plain, "")
	s.wrap(bold, "", text)
}

func (s *screen) text(text string) { s.wrap(plain, indent, text) }

func (s *screen) verbatim(text string) { s.line(plain, indent+text) }

func (s *screen) progress(step string) {
	s.line(faint, fmt.Sprintf("%s%3.0fs  %s", indent, time.Since(s.start).Seconds(), step))
}

func (s *screen) command(words ...string) { s.line(cyan, indent+"$ "+strings.Join(words, " ")) }

// output shows what kubectl printed. A denial's message starts a line of its own, where it can be read.
func (s *screen) output(text string) {
	text = strings.Replace(strings.TrimSpace(text), "denied the request: ", "denied the request:\n", 1)
	for line := range strings.SplitSeq(text, "\n") {
		switch {
		case strings.HasPrefix(line, "Error from server"):
			s.wrap(faint, indent, line)
		case strings.HasPrefix(line, "["):
			s.wrap(red, indent, line)
		case strings.HasPrefix(line, "Warning:"):
			s.wrap(yellow, indent, line)
		case strings.HasSuffix(line, " created"):
			s.line(green, indent+line)
		default:
			s.verbatim(line)
		}
	}
}

func (s *screen) wrap(style, margin, text string) {
	line := margin
	for i, word := range strings.Fields(text) {
		switch {
		case i == 0:
			line += word
		case len(line)+1+len(word) > s.width:
			s.line(style, line)
			line = margin + margin + word
		default:
			line += " " + word
		}
	}
	s.line(style, line)
}

func (s *screen) line(style, text string) {
	if s.colour && style != plain {
		text = "\x1b[" + style + "m" + text + "\x1b[0m"
	}
	_, _ = fmt.Fprintln(s.out, text)
}
