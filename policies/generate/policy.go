package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/types"
)

// policy is one template's Rego and what its METADATA says of it.
type policy struct {
	Kind       string   `json:"kind"`
	Version    string   `json:"version"`
	Parameters []string `json:"parameters"`
	// Layout is the folder of layouts/ that it is built with. Empty means split.
	Layout string `json:"layout"`

	title, description string
	entry              module
}

type module struct {
	name   string
	text   string
	syntax *ast.Module
}

// library holds modules by package path. One package may span several files.
type library map[string][]module

// capabilities are those of the OPA in Gatekeeper 3.19, the oldest that runs Rego v1.
func capabilities() (*ast.Capabilities, error) {
	allowed, err := ast.LoadCapabilitiesVersion("v1.1.0")
	if err != nil {
		return nil, err
	}
	allowed.Builtins = append(allowed.Builtins, &ast.Builtin{
		Name: "external_data",
		Decl: types.NewFunction(types.Args(types.A), types.A),
	})
	return allowed, nil
}

// load reads the policies, with their answers coming from source/<source>, and the library for those of one layout.
func load(root fs.FS, source, layout string) ([]policy, library, error) {
	var policies []policy
	libs := library{}
	for _, folder := range []string{"kinds", "lib", "rules/*", "templates", "source/" + source, "layouts/" + layout} {
		names, err := fs.Glob(root, folder+"/*.rego")
		if err != nil {
			return nil, nil, err
		}
		for _, name := range names {
			if strings.HasSuffix(name, "_test.rego") {
				continue
			}
			m, err := parse(root, name)
			if err != nil {
				return nil, nil, err
			}
			if path.Dir(name) != "templates" {
				pkg := m.syntax.Package.Path.String()
				libs[pkg] = append(libs[pkg], m)
				continue
			}
			p, err := describe(m)
			if err != nil {
				return nil, nil, fmt.Errorf("%s: %w", name, err)
			}
			if cmp.Or(p.Layout, "split") == layout {
				policies = append(policies, p)
			}
		}
	}
	return policies, libs, nil
}

func parse(root fs.FS, name string) (module, error) {
	text, err := fs.ReadFile(root, name)
	if err != nil {
		return module{}, err
	}
	syntax, err := ast.ParseModuleWithOpts(name, string(text), ast.ParserOptions{ProcessAnnotation: true})
	return module{name: name, text: string(text), syntax: syntax}, err
}

func describe(entry module) (policy, error) {
	if len(entry.syntax.Annotations) == 0 {
		return policy{}, fmt.Errorf("package %s has no METADATA", entry.syntax.Package.Path)
	}
	meta := entry.syntax.Annotations[0]
	p := policy{title: meta.Title, description: meta.Description, entry: entry}
	return p, decodeCustom(meta, &p)
}

// decodeCustom reads the `custom` part of a METADATA block, and refuses a mistyped field.
func decodeCustom(meta *ast.Annotations, into any) error {
	custom, err := json.Marshal(meta.Custom)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(custom))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// neededBy returns every module that entry imports, directly or not.
func (l library) neededBy(entry module) ([]module, error) {
	needed := map[string]bool{}
	for queue := []module{entry}; len(queue) > 0; queue = queue[1:] {
		for _, imported := range queue[0].syntax.Imports {
			ref, ok := imported.Path.Value.(ast.Ref)
			if !ok || len(ref) < 3 || l[ref[:3].String()] == nil {
				return nil, fmt.Errorf("%s: %s is not in a package lib.<name>", imported.Location, imported.Path)
			}
			if pkg := ref[:3].String(); !needed[pkg] {
				needed[pkg] = true
				queue = append(queue, l[pkg]...)
			}
		}
	}
	var modules []module
	for _, pkg := range slices.Sorted(maps.Keys(needed)) {
		modules = append(modules, l[pkg]...)
	}
	return modules, nil
}
