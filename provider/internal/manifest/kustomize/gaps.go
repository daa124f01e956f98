package kustomize

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	gitignore "github.com/monochromegane/go-gitignore"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/raygate/raygate/provider/internal/manifest/yamltree"
)

var (
	// remote matches what kustomize would clone or download. It only names the gap: the renderer has no means to do either.
	remote = regexp.MustCompile(`(?i)^(git::)?(\w+://|[\w.-]+@|github\.com[:/])`)
	// plainPath matches a file's name, and not a literal or a patch that was written in its place.
	plainPath = regexp.MustCompile(`^[\w./-]+$`)
	// valuesFile also asks for an extension, since a generator's entry may be a bare token.
	valuesFile  = regexp.MustCompile(`^[\w./-]*\.[a-z]{1,10}$`)
	secretName  = regexp.MustCompile(`(?i)secret|cred`)
	apiVersions = regexp.MustCompile(`(?m)(?:^|[{,] *)"?apiVersion"?: *["']?([\w./-]+)`)
)

// sheet is one kustomization's file.
type sheet struct {
	*disk
	folder, path, text string
}

// dropGaps takes out what cannot be had here, so that the rest can be rendered.
func (s *sheet) dropGaps(k *types.Kustomization) {
	k.Resources = slices.DeleteFunc(k.Resources, func(entry string) bool { return s.isAbsent(entry, LacksObjects) })
	k.Generators = slices.DeleteFunc(k.Generators, func(entry string) bool { return s.isAbsent(entry, LacksObjects) || s.isPlugin(entry, LacksObjects) })
	k.Transformers = slices.DeleteFunc(k.Transformers, func(entry string) bool { return s.isAbsent(entry, LacksEdits) || s.isPlugin(entry, LacksEdits) })
	k.Validators = slices.DeleteFunc(k.Validators, func(entry string) bool { return s.isAbsent(entry, LacksValues) || s.isPlugin(entry, LacksValues) })
	editIsAbsent := func(entry string) bool { return s.isAbsent(entry, LacksEdits) }
	for _, list := range []*[]string{&k.Components, &k.Configurations, &k.Crds} {
		*list = slices.DeleteFunc(*list, editIsAbsent)
	}
	for _, list := range []*[]types.Patch{&k.Patches, &k.PatchesJson6902} { //nolint:staticcheck // People still write the older fields.
		*list = slices.DeleteFunc(*list, func(patch types.Patch) bool { return editIsAbsent(patch.Path) })
	}
	//nolint:staticcheck // As above.
	k.PatchesStrategicMerge = slices.DeleteFunc(k.PatchesStrategicMerge, func(entry types.PatchStrategicMerge) bool { return editIsAbsent(string(entry)) })
	k.Replacements = slices.DeleteFunc(k.Replacements, func(field types.ReplacementField) bool { return editIsAbsent(field.Path) })
	if editIsAbsent(k.OpenAPI["path"]) {
		k.OpenAPI = nil
	}
	if len(k.HelmCharts) > 0 {
		s.addGap("helmCharts", LacksObjects, "it has a Helm chart, and raygate runs no Helm. "+pipeItIn, false)
		k.HelmCharts = nil
	}
	for i := range k.SecretGenerator {
		s.dropAbsentValues(&k.SecretGenerator[i].GeneratorArgs)
	}
	for i := range k.ConfigMapGenerator {
		s.dropAbsentValues(&k.ConfigMapGenerator[i].GeneratorArgs)
	}
}

func (s *sheet) addGap(written string, lacks Lack, cause string, mistake bool) {
	gap := Gap{Problem{File: s.path, Line: s.lineOf(written), Cause: cause, Mistake: mistake}, lacks}
	if !slices.Contains(s.gaps, gap) {
		s.gaps = append(s.gaps, gap)
	}
}

// lineOf finds the first key or value with that text, or gives 0.
func (s *sheet) lineOf(written string) (line int) {
	for _, span := range yamltree.Split(s.text) {
		if tree, err := yamltree.Parse(span.Text); err == nil {
			tree.Root.Walk(func(node *yamltree.Node) {
				if line == 0 && node.Kind == yamltree.Scalar && node.Text == written {
					line = lineAt(s.text, span.Offset+node.Offset)
				}
			})
		}
	}
	return line
}

func (s *sheet) locate(entry string) string {
	if filepath.IsAbs(entry) {
		return entry
	}
	return filepath.Join(s.folder, entry)
}

func (s *sheet) exists(entry string) bool {
	_, err := os.Stat(s.locate(entry))
	return !errors.Is(err, fs.ErrNotExist)
}

func isInline(entry string) bool {
	return strings.Contains(entry, "\n") || strings.HasPrefix(entry, "{")
}

// isAbsent adds a gap for an entry that is remote or missing. An address is not repeated, since it may hold a login.
func (s *sheet) isAbsent(entry string, lacks Lack) bool {
	switch {
	case entry == "" || isInline(entry) || s.exists(entry):
		return false
	case remote.MatchString(entry):
		s.addGap(entry, lacks, causeRemote, false)
	case plainPath.MatchString(entry):
		s.addGap(entry, lacks, entry+" does not exist", !s.isKeptOutOfGit(entry))
	default:
		s.addGap(entry, lacks, "a file that it names does not exist", !s.isKeptOutOfGit(entry))
	}
	return true
}

// isKeptOutOfGit says that a checkout is expected to lack the file, as it does secrets and what a script writes.
func (s *sheet) isKeptOutOfGit(entry string) bool {
	path := s.locate(entry)
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		rules, err := gitignore.NewGitIgnore(filepath.Join(folder, ".gitignore"))
		for ignored := path; err == nil && ignored != folder; ignored = filepath.Dir(ignored) {
			if rules.Match(ignored, ignored != path) {
				return true
			}
		}
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
			break
		}
	}
	return secretName.MatchString(entry)
}

// isPlugin adds a gap for an entry that configures a program, and not one of kustomize's built-in plugins.
func (s *sheet) isPlugin(entry string, lacks Lack) bool {
	for _, match := range apiVersions.FindAllStringSubmatch(s.contentOf(entry), 1) {
		if match[1] != "builtin" {
			s.addGap(entry, lacks, causePlugin, false)
			return true
		}
	}
	return false
}

// contentOf is an inline entry itself, or the text of the file that an entry names. It is "" for a folder.
func (s *sheet) contentOf(entry string) string {
	if isInline(entry) {
		return entry
	}
	data, _ := s.ReadFile(s.locate(entry)) // kustomize meets the same error when it reads the file.
	return string(data)
}

// dropAbsentValues leaves the object to be generated, so that it is known to exist.
func (s *sheet) dropAbsentValues(generator *types.GeneratorArgs) {
	isAbsent := func(entry, file string) bool {
		s.values[s.locate(file)] = true
		if s.exists(file) {
			return false
		}
		cause := "a file that a generator reads does not exist"
		if remote.MatchString(file) {
			cause = causeRemote
		} else if valuesFile.MatchString(entry) {
			cause = entry + ", which a generator reads, does not exist"
		}
		s.addGap(entry, LacksValues, cause, false)
		generator.Options = types.MergeGlobalOptionsIntoLocal(generator.Options, &types.GeneratorOptions{Annotations: map[string]string{Unfilled: "true"}})
		return true
	}
	generator.EnvSources = slices.DeleteFunc(generator.EnvSources, func(entry string) bool { return isAbsent(entry, entry) })
	generator.FileSources = slices.DeleteFunc(generator.FileSources, func(entry string) bool {
		_, file, _ := strings.Cut(entry, "=")
		return isAbsent(entry, cmp.Or(file, entry))
	})
}

// giveTargets gives each patch the target that its own kind and name imply. A patch with a target may match nothing.
//
//nolint:staticcheck // People still write patchesStrategicMerge.
func (s *sheet) giveTargets(k *types.Kustomization) {
	var patches []types.Patch
	add := func(patch types.Patch, text string) {
		for _, span := range yamltree.Split(text) {
			patch.Path, patch.Patch, patch.Target = "", span.Text, nil
			if tree, err := yamltree.Parse(span.Text); err == nil {
				if metadata, has := tree.Root.Field("metadata"); has {
					id := resid.NewResIdKindOnly(tree.Root.String("kind"), regexp.QuoteMeta(metadata.Value.String("name")))
					patch.Target = &types.Selector{ResId: id}
				}
			}
			patches = append(patches, patch)
		}
	}
	for _, entry := range k.PatchesStrategicMerge {
		add(types.Patch{}, s.contentOf(string(entry)))
	}
	for _, patch := range k.Patches {
		switch {
		case patch.Target != nil:
			patches = append(patches, patch)
		case patch.Path != "":
			add(patch, s.contentOf(patch.Path))
		default:
			add(patch, patch.Patch)
		}
	}
	k.Patches, k.PatchesStrategicMerge = patches, nil
}
