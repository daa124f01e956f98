package admission

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/workload"
)

// expectNoSilence checks a broken provider under both settings of failClosed.
func expectNoSilence(t *testing.T, breakages map[string]func(*testing.T)) {
	t.Helper()
	for severity, failClosed := range map[stack.Severity]bool{stack.Warning: false, stack.Error: true} {
		t.Run(fmt.Sprintf("failClosed=%t", failClosed), func(t *testing.T) {
			e2e.WithValues(t, s, fmt.Sprintf("failClosed: %t", failClosed))
			for name, breakIt := range breakages {
				t.Run(name, func(t *testing.T) {
					ns := e2e.NewTenant(t, s)
					ray := workload.Ray{Head: workload.Pod{Image: workload.Public}, Workers: []workload.Pod{{Image: workload.Public}}}
					stored := ns.Store(ray)
					breakIt(t)

					verdict := ns.Judge(ray)
					e2e.Expect(t, verdict, stack.Finding{Severity: severity, Code: "provider-unavailable", Field: "metadata"})
					e2e.Expect(t, ns.Patch(stored, e2e.Set("spec.workerGroupSpecs[0].replicas", "2")))
				})
			}
		})
	}
}

func TestBrokenProviderIsNeverSilent(t *testing.T) {
	answering := func(status int, body string) func(*testing.T) {
		return func(t *testing.T) {
			e2e.Tap(t, s, func(w http.ResponseWriter, _ []byte) {
				w.WriteHeader(status)
				_, _ = io.WriteString(w, body)
			})
		}
	}
	editing := func(edit func(pull *externaldata.Item)) func(*testing.T) {
		return func(t *testing.T) {
			e2e.Tap(t, s, func(w http.ResponseWriter, answer []byte) {
				var response externaldata.ProviderResponse
				if err := json.Unmarshal(answer, &response); err != nil {
					t.Error(err)
				}
				for i, item := range response.Response.Items {
					if strings.Contains(item.Key, `"lookup":"pull"`) {
						edit(&response.Response.Items[i])
					}
				}
				response.Response.Items = slices.DeleteFunc(response.Response.Items, func(item externaldata.Item) bool { return item.Key == "" })
				_ = json.NewEncoder(w).Encode(response)
			})
		}
	}
	expectNoSilence(t, map[string]func(*testing.T){
		"stopped": func(t *testing.T) {
			t.Cleanup(func() { e2e.Must(t, s.Provider.Restart(context.Background())) })
			e2e.Must(t, s.Provider.Stop())
		},
		"answers HTML":            answering(http.StatusOK, "<html>\nSign in</html>"),
		"answers nothing":         answering(http.StatusOK, ""),
		"answers an empty object": answering(http.StatusOK, "{}"),
		"answers 500 with JSON":   answering(http.StatusInternalServerError, `{"error": "oops"}`),
		"reports a system error":  answering(http.StatusOK, `{"response": {"systemError": "out of\nmemory"}}`),
		"leaves a key out":        editing(func(pull *externaldata.Item) { pull.Key = "" }),
		"fails one key":           editing(func(pull *externaldata.Item) { pull.Value, pull.Error = nil, "no such lookup" }),
		"gives a string":          editing(func(pull *externaldata.Item) { pull.Value = "works" }),
		"gives a strange outcome": editing(func(pull *externaldata.Item) { pull.Value = map[string]any{"outcome": "splendid"} }),
	})
}

func TestMalformedKeyFailsAlone(t *testing.T) {
	t.Parallel()
	good := `{"lookup": "serviceAccount", "namespace": "default", "name": "default"}`
	keys := []string{"not JSON", good, `{"lookup": "weather", "namespace": "default"}`, `{"lookup": "pull"}`}
	body, err := json.Marshal(externaldata.NewProviderRequest(keys))
	e2e.Must(t, err)
	status, answer := e2e.Call(t, s, bytes.NewReader(body))

	var response externaldata.ProviderResponse
	e2e.Must(t, json.Unmarshal(answer, &response))
	items := response.Response.Items
	if status != http.StatusOK || response.Response.SystemError != "" || len(items) != len(keys) {
		t.Fatalf("got %d: %s", status, answer)
	}
	for i, item := range items {
		if bad := item.Key != good; item.Key != keys[i] || (item.Error != "") != bad || (item.Value == nil) != bad {
			t.Errorf("for key %s got %+v", keys[i], item)
		}
	}
	e2e.Mentions(t, items[2].Error, "weather")
	e2e.Mentions(t, items[3].Error, "namespace")
}

func TestMalformedRequestIsToldWhy(t *testing.T) {
	t.Parallel()
	for body, why := range map[string]string{
		"keys=1":                     "JSON",
		`{"request": {"keys": [1]}}`: "string",
		`{"kind": "Pod"}`:            "ProviderRequest",
	} {
		status, answer := e2e.Call(t, s, strings.NewReader(body))
		if status != http.StatusBadRequest {
			t.Errorf("%s got status %d, want 400", body, status)
		}
		e2e.Mentions(t, string(answer), why)
	}
}
