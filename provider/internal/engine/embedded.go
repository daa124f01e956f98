package engine

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	templatesv1 "github.com/open-policy-agent/frameworks/constraint/pkg/apis/templates/v1"
	coretemplates "github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/raygate/raygate/constraints"
	"github.com/raygate/raygate/templates"
)

// DefaultConstraints returns the constraints of constraints/enforce.
func DefaultConstraints() ([]*unstructured.Unstructured, error) {
	return decodeAll[unstructured.Unstructured](constraints.FS, "enforce/*.yaml")
}

// Kinds returns the constraint kinds that the templates define.
func Kinds() ([]string, error) {
	all, err := DefaultConstraints()
	if err != nil {
		return nil, err
	}
	var kinds []string
	for _, constraint := range all {
		kinds = append(kinds, constraint.GetKind())
	}
	return slices.Compact(kinds), nil
}

func embeddedTemplates() ([]*coretemplates.ConstraintTemplate, error) {
	versioned, err := decodeAll[templatesv1.ConstraintTemplate](templates.FS, "*.yaml")
	if err != nil {
		return nil, err
	}
	all := make([]*coretemplates.ConstraintTemplate, len(versioned))
	for i, template := range versioned {
		if all[i], err = template.ToVersionless(); err != nil {
			return nil, fmt.Errorf("template %s: %w", template.Name, err)
		}
	}
	return all, nil
}

func decodeAll[T any](files fs.FS, pattern string) ([]*T, error) {
	names, err := fs.Glob(files, pattern)
	if err != nil {
		return nil, err
	}
	var all []*T
	for _, name := range names {
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(text)); ; {
			object := new(T)
			if err := decoder.Decode(object); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			all = append(all, object)
		}
	}
	return all, nil
}
