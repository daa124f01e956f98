package kustomize

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/openapi"
)

func build(request Request) Result {
	first := newDisk(request)
	result := buildOn(first)
	// A patch may be for a schema or an object that was left out.
	lacksParts := slices.ContainsFunc(result.Gaps, func(gap Gap) bool { return gap.Lacks != LacksValues })
	if result.Failure != nil && (lacksParts || first.droppedSchemas) {
		second := newDisk(request)
		second.keepsSchemas, second.patchesMayMiss = true, lacksParts
		return buildOn(second)
	}
	return result
}

func buildOn(files *disk) Result {
	objects, err := run(files)
	result := Result{Objects: objects, Files: slices.Sorted(maps.Keys(files.read)), Gaps: files.gaps, Failure: files.refusal}
	if err != nil && result.Failure == nil {
		result.Failure = files.explain(err)
	}
	if result.Failure != nil {
		result.Objects = nil
	}
	return result
}

func run(files *disk) (objects []Object, err error) {
	// The schema is a global, which the next kustomization must not inherit. The usual one is slow to parse again.
	usual := openapi.GetSchemaVersion()
	defer func() {
		if openapi.GetSchemaVersion() != usual {
			openapi.ResetOpenAPI()
		}
	}()
	// The default options leave plugins and Helm off.
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified     // as kubectl apply -k orders them
	options.LoadRestrictions = types.LoadRestrictionsNone // disk has its own rule
	built, err := krusty.MakeKustomizer(options).Run(files, files.Folder)
	if err != nil {
		return nil, err
	}
	size := 0
	for _, resource := range built.Resources() {
		if resource.GetKind() == "CustomResourceDefinition" {
			continue
		}
		origin, err := resource.GetOrigin()
		if err = errors.Join(err, resource.SetOrigin(nil)); err != nil {
			return nil, err
		}
		text, err := resource.AsYAML()
		if err != nil {
			return nil, err
		}
		if size += len(text); size > maxBytes {
			return nil, files.refuse(files.Folder, 0, "it gives more than the limit of %d MiB", maxBytes>>20)
		}
		object := Object{YAML: string(text)}
		if origin != nil && origin.Path != "" {
			object.Source, _ = filepath.EvalSymlinks(filepath.Join(files.Folder, origin.Path))
		}
		objects = append(objects, object)
	}
	return objects, nil
}
