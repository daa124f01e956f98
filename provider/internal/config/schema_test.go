package config_test

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/raygate/raygate/provider/internal/config"
)

type chartSchema struct {
	Properties map[string]chartSchema
	Items      *chartSchema
}

func schemaOf(t reflect.Type) (schema chartSchema) {
	switch {
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct:
		schema.Items = new(schemaOf(t.Elem()))
	case t.Kind() == reflect.Struct && t != reflect.TypeFor[metav1.Duration]():
		schema.Properties = map[string]chartSchema{}
		for field := range t.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			schema.Properties[name] = schemaOf(field.Type)
		}
	}
	return schema
}

// The chart refuses unknown keys before a pod would, so it must know the same ones.
func TestTheChartsSchemaHasEveryKey(t *testing.T) {
	text, err := os.ReadFile("../../../deploy/chart/values.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	var values chartSchema
	if err := json.Unmarshal(text, &values); err != nil {
		t.Fatal(err)
	}
	want := schemaOf(reflect.TypeFor[config.Config]())
	// The chart sets these from values of its own.
	delete(want.Properties, "secrets")
	delete(want.Properties, "mutators")
	if diff := cmp.Diff(want, values.Properties["config"], cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("deploy/chart/values.schema.json (-want +got):\n%s", diff)
	}
}
