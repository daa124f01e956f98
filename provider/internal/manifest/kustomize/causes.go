package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/raygate/raygate/provider/internal/manifest/yamltree"
	"github.com/raygate/raygate/provider/internal/textfile"
)

const (
	pipeItIn     = "Run `kustomize build DIR | raygate check -`"
	askKustomize = "`kustomize build` says more, which may include secrets"
	causeRemote  = "an entry is remote, and raygate fetches nothing. " + pipeItIn
	causePlugin  = "it needs a plugin, and raygate runs none. " + pipeItIn
)

// cause is raygate's own wording for those of kustomize's errors that match a pattern.
type cause struct {
	pattern, words string
	// inLastFile says that the error is about the file that was read last, and not about a kustomization.
	inLastFile bool
}

// objectID is how kustomize names an object, with groups for its kind and name.
const objectID = `"?([A-Z]\w*)\.[\w.\[\]-]*/([a-z0-9.:-]+)\.[\w\[\]-]+`

// causes has the more telling first. kustomize's errors quote literals, env files, patches and whole objects,
// so nothing of them is passed on but the kind and name of an object.
var causes = []cause{
	{pattern: `no 'git' program|` + errFetch.Error(), words: causeRemote},
	{pattern: `external plugins disabled|--enable-helm`, words: causePlugin},
	{pattern: `cycle detected`, words: "it includes itself, or a folder above it, which is a cycle"},
	{pattern: `invalid literal source`, words: "a generator has a literal that is not KEY=value"},
	{pattern: `illegally repeats the key`, words: "a generator has a key twice"},
	{pattern: `invalid utf8 bytes`, words: "a generator's env file is not UTF-8"},
	{pattern: `missing key name for|missing file path for|file path contains '='`, words: "a generator has a file that is neither PATH nor KEY=PATH"},
	{pattern: `must have a name`, words: "a generator has no name"},
	{pattern: `cannot merge or replace`, words: "a generator is to merge with or replace an object that no base has"},
	{pattern: `behavior must be merge or replace`, words: "a generator makes an object that is there already, and needs `behavior: merge` or `replace`"},
	{pattern: `already registered id: ` + objectID, words: "it includes $1 $2 twice"},
	{pattern: `(?:no matches for Id|no resource matches strategic merge patch) ` + objectID, words: "it patches $1 $2, which none of its resources is"},
	{pattern: `multiple matches for|ID conflict`, words: "several objects have the same name"},
	{pattern: `unable to parse SM or JSON patch|illegally qualifies as both`, words: "a patch is neither a strategic merge patch nor a JSON patch"},
	{pattern: `must specify a target|must specify the target name`, words: "a JSON patch has no target"},
	{pattern: `Multiple Strategic-Merge Patches`, words: "a patch with a target has several documents"},
	{pattern: `one of patch and path|patch and path can't|patch appears to be empty|seems to be empty`, words: "a patch is empty, or has both `patch` and `path`"},
	{pattern: `(add|remove|replace|move|copy|test) operation does not apply`, words: "a JSON patch's $1 operation names a path that the object lacks"},
	{pattern: `testing value .* failed`, words: "a JSON patch's test operation fails"},
	{pattern: `nothing selected by|is missing for replacement source|replacement source`, words: "a replacement's source is not found"},
	{pattern: `replacement target|replacements must|options\.index|delimiter option`, words: "a replacement does not fit its target"},
	{pattern: `var '.*' cannot be mapped|specified in var|merging vars`, words: "a var cannot be resolved"},
	{pattern: `unable to find one of`, words: "a folder that it needs has no kustomization.yaml"},
	{pattern: `Found multiple kustomization files`, words: "a folder has several kustomization files"},
	{pattern: `expected kind '?(!= ')?Component`, words: "a Component must be listed under `components`, and nothing else may"},
	{pattern: `kind should be|apiVersion for \w+ should be`, words: "a kustomization has the wrong apiVersion or kind"},
	{pattern: `missing metadata\.name|missing kind in object|missing Resource metadata`, words: "an object in this file has no kind or no metadata.name", inLastFile: true},
	{pattern: `mapping key .* already defined`, words: "an object has a key twice"},
	{pattern: `MalformedYAMLError|invalid document separator`, words: "this file is not valid YAML", inLastFile: true},
	{pattern: `not a valid directory|no such file`, words: "a folder or file that it needs does not exist"},
}

var enteredFolder = regexp.MustCompile(`(?:of path|for path) '([^']*)'`)

// explain puts one of kustomize's errors in safe words, at the innermost kustomization that it names.
func (d *disk) explain(err error) *Problem {
	message := err.Error()
	problem := &Problem{File: cmp.Or(d.kustomizations[d.Folder], d.Folder), Cause: "kustomize refuses it. " + askKustomize, Mistake: true}
	for _, match := range enteredFolder.FindAllStringSubmatch(message, -1) {
		problem.File = cmp.Or(d.kustomizations[match[1]], problem.File)
	}
	for _, known := range causes {
		pattern := regexp.MustCompile(known.pattern)
		match := pattern.FindStringSubmatchIndex(message)
		if match == nil {
			continue
		}
		problem.Cause = string(pattern.ExpandString(nil, known.words, message, match))
		problem.Mistake = known.words != causeRemote && known.words != causePlugin
		if known.inLastFile {
			problem.File, problem.Line = d.last, syntaxErrorLine(d.last)
		}
		break
	}
	// With a part left out, the rest may fail through no fault of its own.
	problem.Mistake = problem.Mistake && len(d.gaps) == 0
	return problem
}

// syntaxErrorLine is 0 if the file has no such error.
func syntaxErrorLine(path string) int {
	data, _ := os.ReadFile(path) // It has been read before.
	text, _ := textfile.Decode(data)
	if fault := syntaxError(text); fault != nil {
		return lineAt(text, fault.Offset)
	}
	return 0
}

func syntaxError(text string) *yamltree.Error {
	for _, span := range yamltree.Split(text) {
		_, err := yamltree.Parse(span.Text)
		if fault, is := errors.AsType[*yamltree.Error](err); is {
			return &yamltree.Error{Offset: span.Offset + fault.Offset, Cause: fault.Cause}
		}
	}
	return nil
}

var (
	unknownField = regexp.MustCompile(`json: unknown field (".*")`)
	// The names in the path of a mistyped field are those of kustomize's own types.
	mistypedField = regexp.MustCompile(`cannot unmarshal \w+ into Go struct field \w*\.([\w.]+) of type`)
)

// whyInvalid says why the text is no kustomization. An unknown key is only pointed at, since it may be a literal that has slipped.
func (s *sheet) whyInvalid(err error) (line int, cause string) {
	if fault := syntaxError(s.text); fault != nil {
		return lineAt(s.text, fault.Offset), fault.Cause
	}
	if match := unknownField.FindStringSubmatch(err.Error()); match != nil {
		key, _ := strconv.Unquote(match[1])
		return s.lineOf(key), "it has an unknown field"
	}
	if match := mistypedField.FindStringSubmatch(err.Error()); match != nil {
		field := match[1][strings.LastIndex(match[1], ".")+1:]
		return s.lineOf(field), fmt.Sprintf("`%s` has a value of the wrong type", field)
	}
	return 0, "it is not a valid kustomization. " + askKustomize
}
