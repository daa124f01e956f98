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

	"github.com/raygate/raygate/provider/internal/manifest/kustomize"
)

// Stdin is the path that stands for standard input, and StdinName its name in reports.
const (
	Stdin     = "-"
	StdinName = "<stdin>"
)

// finder turns the paths on a command line into files, each once.
type finder struct {
	*Set
	// argument numbers the path that is being followed.
	argument   int
	kustomized []foundKustomization
}

// foundKustomization has a place among the files, which its rendering takes.
type foundKustomization struct {
	folder          string
	place, argument int
}

func (f *finder) named(name string) {
	if name == Stdin {
		f.add(Stdin, &File{Name: StdinName, Stdin: true, Named: true})
		return
	}
	f.visit(filepath.Clean(name), true)
}

func (f *finder) add(resolved string, file *File) {
	if known := f.given[resolved]; known != nil {
		known.Named = known.Named || file.Named
		return
	}
	f.given[resolved], file.path, file.argument, file.reading = file, resolved, f.argument, f.reading
	f.Files = append(f.Files, file)
}

func (f *finder) visit(name string, named bool) {
	if f.excluded(name) {
		f.leftOut = append(f.leftOut, RealPath(name))
		if named {
			f.note("excluded", name, "%s was named, but --exclude matches it.", name)
		}
		return
	}
	info, err := os.Stat(name)
	if err == nil && kustomize.IsKustomization(name) {
		f.kustomized = append(f.kustomized, foundKustomization{filepath.Dir(name), len(f.Files), f.argument})
	}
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
	if named {
		f.folders = append(f.folders, resolved)
	}
	if _, seen := f.given[resolved]; seen {
		return
	}
	if !named && isChartTemplates(name) {
		return
	}
	f.given[resolved] = nil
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
		if !isSkipped(entry.Name()) {
			f.visit(filepath.Join(name, entry.Name()), false)
		}
	}
}

func isSkipped(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

// excluded reports whether a pattern matches the last elements of the path. Each folder is asked about
// on the way down, so a pattern matches at any depth, but never above the path that the user named.
func (s *Set) excluded(name string) bool {
	elements := strings.Split(filepath.ToSlash(name), "/")
	return slices.ContainsFunc(s.reading.Exclude, func(pattern string) bool {
		pattern = path.Clean(pattern)
		last := elements[max(0, len(elements)-strings.Count(pattern, "/")-1):]
		matched, _ := path.Match(pattern, strings.Join(last, "/"))
		return matched && name != "."
	})
}

// isExcluded says whether --exclude left out the file at a real path, or a folder above it.
func (s *Set) isExcluded(path string) bool {
	return s.given[path] == nil && slices.ContainsFunc(s.leftOut, func(excluded string) bool { return isWithin(path, excluded) })
}

func isWithin(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

var plainWord = regexp.MustCompile(`^[\w./:@=+-]+$`)

// ShellWord quotes a word for a command that is suggested, if the shell needs that.
func ShellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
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
