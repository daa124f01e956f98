package engine

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	templatesv1 "github.com/open-policy-agent/frameworks/constraint/pkg/apis/templates/v1"
	coretemplates "github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/raygate/raygate/constraints"
	"github.com/raygate/raygate/templates"
)

// DefaultConstraints returns the constraints of constraints/raygate/enforce.yaml.
func DefaultConstraints() ([]*unstructured.Unstructured, error) {
	return decodeAll[unstructured.Unstructured](constraints.FS, "raygate/enforce.yaml")
}

// Kinds returns the constraint kinds that the templates define, sorted.
func Kinds() ([]string, error) {
	files, err := templateFiles()
	return slices.Sorted(maps.Keys(files)), err
}

// layout names the template's file for each constraint kind, of the templates that share a library.
type layout map[string]string

// layouts returns RayGate's, and that of the five. It reads the shipped constraints, which
// are named as their templates' files are, since decoding every template would slow each start.
func layouts() ([]layout, error) {
	var all []layout
	for _, pattern := range []string{"raygate/enforce.yaml", "enforce/*.yaml"} {
		shipped, err := decodeAll[metav1.PartialObjectMetadata](constraints.FS, pattern)
		if err != nil {
			return nil, err
		}
		files := layout{}
		for _, constraint := range shipped {
			files[constraint.Kind] = strings.TrimSuffix(constraint.Name, "-warnings") + ".yaml"
		}
		all = append(all, files)
	}
	return all, nil
}

func templateFiles() (map[string]string, error) {
	all, err := layouts()
	files := map[string]string{}
	for _, one := range all {
		maps.Copy(files, one)
	}
	return files, err
}

func embeddedTemplate(file string) (*coretemplates.ConstraintTemplate, error) {
	text, err := fs.ReadFile(templates.FS, file)
	if err != nil {
		return nil, err
	}
	var template templatesv1.ConstraintTemplate
	if err := yaml.Unmarshal(text, &template); err != nil {
		return nil, err
	}
	// The conversion would copy the Rego several times over, and changes nothing in it.
	code := &template.Spec.Targets[0].Code[0]
	source := code.Source
	code.Source = &coretemplates.Anything{Value: map[string]any{}}
	versionless, err := template.ToVersionless()
	if err == nil {
		versionless.Spec.Targets[0].Code[0].Source = source
	}
	return versionless, err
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
