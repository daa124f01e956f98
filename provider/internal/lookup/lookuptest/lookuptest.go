// Package lookuptest lets the packages that find facts test them as a template sees them, through a key and its answer.
package lookuptest

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup"
)

// Service returns a service that asks no registry, and has a deadline that a busy machine cannot miss.
func Service(t testing.TB, state cluster.State, settings ...func(*config.Config)) *lookup.Service {
	t.Helper()
	options := lookup.Options{State: state, Config: config.Default(), NoRegistry: true}
	options.Config.Deadline.Duration = time.Minute
	for _, set := range settings {
		set(&options.Config)
	}
	service, err := lookup.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(service.Close)
	return service
}

// DefaultDeadline is a setting for Service, for tests on synctest's clock.
func DefaultDeadline(c *config.Config) { c.Deadline = config.Default().Deadline }

// KeyText returns the key as JSON, in namespace ml unless it has one.
func KeyText(t testing.TB, key facts.Key) string {
	t.Helper()
	if key.Namespace == "" {
		key.Namespace = "ml"
	}
	text, err := json.Marshal(key)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Answer asks for one key, whose answer must be a T.
func Answer[T any](t testing.TB, service *lookup.Service, key facts.Key) T {
	t.Helper()
	item := service.Answer(t.Context(), []string{KeyText(t, key)})[0]
	answer, ok := item.Value.(T)
	if !ok {
		t.Fatalf("got %+v", item)
	}
	return answer
}

// Equal fails the test with a diff unless got is want. Empty and nil are the same.
func Equal[T any](t testing.TB, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
