// Package property generates Ray objects from KubeRay's CRD schemas, for seeded property tests.
package property

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/test/tools"
)

// Kind is one served version of one of KubeRay's CRDs.
type Kind struct {
	APIVersion, Name string

	schema    *schema.Structural
	validator validation.SchemaValidator
}

// Kinds reads the CRDs of the KubeRay release in go.mod.
func Kinds(ctx context.Context) ([]Kind, error) {
	dir, err := tools.ModuleDir(ctx, tools.KubeRayModule)
	if err != nil {
		return nil, err
	}
	var kinds []Kind
	for _, plural := range []string{"rayclusters", "rayjobs", "rayservices", "raycronjobs"} {
		text, err := os.ReadFile(filepath.Join(dir, "config", "crd", "bases", "ray.io_"+plural+".yaml"))
		if err != nil {
			return nil, err
		}
		var crd apiextensionsv1.CustomResourceDefinition
		if err := yaml.Unmarshal(text, &crd); err != nil {
			return nil, fmt.Errorf("%s: %w", plural, err)
		}
		for _, version := range crd.Spec.Versions {
			kind := Kind{APIVersion: crd.Spec.Group + "/" + version.Name, Name: crd.Spec.Names.Kind}
			if err := kind.compile(version.Schema.OpenAPIV3Schema); err != nil {
				return nil, fmt.Errorf("%s %s: %w", plural, version.Name, err)
			}
			kinds = append(kinds, kind)
		}
	}
	return kinds, nil
}

func (k *Kind) compile(versioned *apiextensionsv1.JSONSchemaProps) (err error) {
	var props apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(versioned, &props, nil); err != nil {
		return err
	}
	k.schema, err = schema.NewStructural(&props)
	if err != nil {
		return err
	}
	k.validator, _, err = validation.NewSchemaValidator(&props)
	return err
}

// Stored returns the object with the CRD's defaults, or the API server's reason to refuse
// it. The CRD's CEL rules are not run, so a few objects pass that a cluster would refuse.
func (k Kind) Stored(object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	stored := object.DeepCopy()
	defaulting.Default(stored.Object, k.schema)
	problems := validation.ValidateCustomResource(nil, stored.Object, k.validator)
	problems = append(problems, listtype.ValidateListSetsAndMaps(nil, k.schema, stored.Object)...)
	return stored, problems.ToAggregate()
}
