package engine

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	templatesv1 "github.com/open-policy-agent/frameworks/constraint/pkg/apis/templates/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/raygate/raygate/constraints"
	"github.com/raygate/raygate/templates"
)

// Kind is that of raygate's constraints.
const Kind = "RayGate"

// ConstraintResource is where Gatekeeper serves raygate's constraints.
func ConstraintResource() schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: "constraints.gatekeeper.sh", Version: "v1beta1", Resource: strings.ToLower(Kind)}
}

// Template returns templates/raygate.yaml.
func Template() (*templatesv1.ConstraintTemplate, error) {
	var template templatesv1.ConstraintTemplate
	return &template, yaml.Unmarshal([]byte(templates.RayGate), &template)
}

// Codes returns those that the template's parameter `severities` takes, sorted.
func Codes() ([]string, error) {
	template, err := Template()
	if err != nil {
		return nil, err
	}
	return slices.Sorted(maps.Keys(template.Spec.CRD.Spec.Validation.OpenAPIV3Schema.Properties["severities"].Properties)), nil
}

// DefaultConstraints returns the constraints of constraints/raygate/enforce.yaml.
func DefaultConstraints() ([]*unstructured.Unstructured, error) {
	var all []*unstructured.Unstructured
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(constraints.Enforce)); ; {
		constraint := &unstructured.Unstructured{}
		switch err := decoder.Decode(constraint); {
		case errors.Is(err, io.EOF):
			return all, nil
		case err != nil:
			return nil, err
		}
		all = append(all, constraint)
	}
}
