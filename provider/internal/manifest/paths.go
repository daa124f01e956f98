package manifest

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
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
	*Set
	reading *reading
	// seen maps each real path that was visited to its file, or to nil for a folder.
	seen map[string]*File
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
	f.seen[resolved], file.reading = file, f.reading
	f.Files = append(f.Files, file)
}

func (f *finder) visit(name string, named bool) {
	if f.excluded(name) {
		if named {
			f.note("excluded", name, "%s was named, but --exclude matches it.", name)
		}
		return
	}
	info, err := os.Stat(name)
	switch {
	case err == nil && info.IsDir():
		f.folder(name, named)
	// What cannot be looked at may be a folder, unless its name says otherwise.
	case named, hasManifestExtension(name) && (err != nil || info.Mode().IsRegular()), err != nil && (filepath.Ext(name) == "" || errors.Is(err, fs.ErrPermission)):
		f.add(RealPath(name), &File{Name: name, Named: named, err: err})
	case err == nil && info.Mode().IsRegular():
		f.noteOtherFile(name)
	}
}

func (f *finder) folder(name string, named bool) {
	resolved := RealPath(name)
	if _, seen := f.seen[resolved]; seen {
		return
	}
	if !named && isChartTemplates(name) {
		return
	}
	f.seen[resolved] = nil
	f.noteChart(name)
	entries, err := os.ReadDir(name)
	if err != nil {
		f.Files = append(f.Files, &File{Name: name, reading: f.reading, err: err})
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

// excluded reports whether a pattern matches the last elements of the path. Each folder is asked about
// on the way down, so a pattern matches at any depth, but never above the path that the user named.
func (f *finder) excluded(name string) bool {
	elements := strings.Split(filepath.ToSlash(name), "/")
	return slices.ContainsFunc(f.reading.Exclude, func(pattern string) bool {
		pattern = path.Clean(pattern)
		last := elements[max(0, len(elements)-strings.Count(pattern, "/")-1):]
		matched, _ := path.Match(pattern, strings.Join(last, "/"))
		return matched && name != "."
	})
}

var plainWord = regexp.MustCompile(`^[\w./:@=+-]+$`)

// ShellWord quotes a word for a command that is suggested, if the shell needs that.
func ShellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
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
