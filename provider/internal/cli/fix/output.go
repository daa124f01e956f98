package fix

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/raygate/raygate/provider/internal/manifest"
	"github.com/raygate/raygate/provider/internal/redact"
)

// Print writes the repaired files. A single file keeps its encoding. Several are joined into
// one UTF-8 stream for kubectl, without the files that hold no object.
func (p *Plan) Print(w io.Writer) error {
	if len(p.Changes) == 1 {
		_, err := w.Write(p.Changes[0].After.Data)
		return err
	}
	for _, change := range p.Changes {
		if file := change.After; file.HasObjects {
			text := strings.TrimSuffix(file.Text, "\n")
			if _, err := fmt.Fprintf(w, "---\n# Source: %s\n%s\n", redact.Printable(file.Name), text); err != nil {
				return err
			}
		}
	}
	return nil
}

// Diff writes the repairs as a unified diff. For a terminal, control characters are spelled out.
func (p *Plan) Diff(w io.Writer, terminal bool) error {
	for _, change := range p.Changes {
		if change.After == change.Before {
			continue
		}
		name := redact.Printable(filepath.ToSlash(change.Before.Name))
		text := unified(name, version{change.Before.Text, change.Before.Redacted()}, version{change.After.Text, change.After.Redacted()})
		for line := range strings.Lines(text) {
			if terminal {
				line = redact.Printable(strings.TrimRight(line, "\r\n")) + "\n"
			}
			if _, err := io.WriteString(w, line); err != nil {
				return err
			}
		}
	}
	return nil
}

// Write replaces each file that has repairs. One that fails does not stop the others, and is in the Report.
func (p *Plan) Write() {
	for i, change := range p.Changes {
		if change.After != change.Before {
			p.Changes[i].unwritten = change.write()
		}
	}
}

// write renames a finished copy over the file, or over what it links to.
func (c Change) write() error {
	name := manifest.RealPath(c.Before.Name)
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	// A rename would replace it all the same.
	if info.Mode().Perm()&0o200 == 0 {
		return errors.New("the file is read-only")
	}
	if now, err := os.ReadFile(name); err != nil {
		return err
	} else if !bytes.Equal(now, c.Before.Data) {
		return errors.New("it has changed since it was read; run again")
	}
	temporary, err := os.CreateTemp(filepath.Dir(name), ".raygate-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temporary.Name()) }()
	keepOwner(temporary, info)
	_, err = temporary.Write(c.After.Data)
	if err := errors.Join(err, temporary.Chmod(info.Mode()), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), name)
}
