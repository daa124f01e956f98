package manifest

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Stdin is the path that stands for standard input, and StdinName its name in reports.
const (
	Stdin     = "-"
	StdinName = "<stdin>"
)

// finder turns the paths on a command line into files, each once.
type finder struct {
	exclude []string
	// seen maps each real path that was visited to its file, or to nil for a folder.
	seen  map[string]*File
	files []*File
	notes []string
}

func (f *finder) named(name string) {
	if name == Stdin {
		f.add(Stdin, &File{Name: StdinName, Stdin: true, Named: true})
		return
	}
	f.visit(filepath.Clean(name), true)
}

func (f *finder) add(resolved string, file *File) {
	if known := f.seen[resolved]; known != nil {
		known.Named = known.Named || file.Named
		return
	}
	f.seen[resolved] = file
	f.files = append(f.files, file)
}

func (f *finder) visit(name string, named bool) {
	if f.excluded(name) {
		return
	}
	info, err := os.Stat(name)
	switch {
	case err == nil && info.IsDir():
		f.folder(name, named)
	case named, hasManifestExtension(name) && (err != nil || info.Mode().IsRegular()):
		f.add(RealPath(name), &File{Name: name, Named: named, err: err})
	}
}

func (f *finder) folder(name string, named bool) {
	resolved := RealPath(name)
	if _, seen := f.seen[resolved]; seen {
		return
	}
	if !named && filepath.Base(name) == "templates" {
		chart := filepath.Dir(name)
		if _, err := os.Stat(filepath.Join(chart, "Chart.yaml")); err == nil {
			f.notes = append(f.notes, fmt.Sprintf("%s holds Helm templates and was skipped. Check them with: helm template %s | raygate check -", name, chart))
			return
		}
	}
	f.seen[resolved] = nil
	entries, err := os.ReadDir(name)
	if err != nil {
		f.files = append(f.files, &File{Name: name, err: err})
	}
	// Links go last, so that a file is reported under its own name.
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int {
		return int(a.Type()&fs.ModeSymlink) - int(b.Type()&fs.ModeSymlink)
	})
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") && entry.Name() != "node_modules" {
			f.visit(filepath.Join(name, entry.Name()), false)
		}
	}
}

// excluded reports whether a pattern matches consecutive elements of the path, at any depth.
func (f *finder) excluded(name string) bool {
	elements := strings.Split(filepath.ToSlash(name), "/")
	for _, pattern := range f.exclude {
		pattern = path.Clean(pattern)
		width := strings.Count(pattern, "/") + 1
		for i := 0; i+width <= len(elements); i++ {
			if matched, _ := path.Match(pattern, strings.Join(elements[i:i+width], "/")); matched {
				return true
			}
		}
	}
	return false
}

func hasManifestExtension(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
}

// RealPath makes a name absolute and resolves its links, so that all names of one file compare equal.
func RealPath(name string) string {
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}
