package rehearsal_test

import (
	"cmp"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/provider/internal/cluster"
	ct "github.com/raygate/raygate/provider/internal/cluster/clustertest"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup"
	lt "github.com/raygate/raygate/provider/internal/lookup/lookuptest"
	"github.com/raygate/raygate/provider/internal/lookup/rehearsal"
	"github.com/raygate/raygate/provider/internal/lookup/rehearsal/fence"
)

const (
	plainCluster = "{headGroupSpec: {template: {spec: {containers: [{name: ray, image: ray}]}}}}"
	fenceMessage = "ValidatingAdmissionPolicy '" + fence.Name + "' denied request: " + fence.Mark
	fenceListing = fenceMessage + " account,default container,ray,Always,false,ray"
)

func answering(code int32, message string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(int(code))
		_ = json.NewEncoder(w).Encode(metav1.Status{
			TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}, Status: metav1.StatusFailure, Code: code, Message: message,
		})
	}
}

func neverAnswering(_ http.ResponseWriter, request *http.Request) {
	_, _ = io.Copy(io.Discard, request.Body) // Only then does the server notice that the client has gone.
	<-request.Context().Done()
}

// scene is a rehearsal of one object, with a handler in the place of the API server.
type scene struct {
	api            http.HandlerFunc
	resource, spec string
	fence          *fence.Fence
	deadline       time.Duration
	platform       config.Platform
}

func (s scene) rehearse(t *testing.T) facts.Rehearsal {
	t.Helper()
	server := httptest.NewServer(s.api)
	t.Cleanup(server.Close)
	api, err := cluster.NewLive(&rest.Config{Host: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	options := lookup.Options{State: ct.Files(t, true, ""), Config: config.Default(), NoRegistry: true, Rehearsal: rehearsal.Options{API: api, Fence: s.fence}}
	options.Config.Deadline.Duration, options.Config.Platform = cmp.Or(s.deadline, time.Minute), cmp.Or(s.platform, config.PlatformKubernetes)
	service, err := lookup.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(service.Close)
	object, err := yaml.YAMLToJSON([]byte("spec: " + cmp.Or(s.spec, plainCluster)))
	if err != nil {
		t.Fatal(err)
	}
	key := facts.Key{Lookup: facts.LookupRehearsal, Resource: cmp.Or(s.resource, "rayclusters"), Name: "train", Object: string(object), DryRun: true}
	return lt.Answer[facts.Rehearsal](t, service, key)
}

func TestOnlyTimeThatRanOutIsLate(t *testing.T) {
	const crashing = `{headGroupSpec: {rayStartParams: {resources: "null"},
		template: {spec: {containers: [{name: ray, image: ray, resources: {limits: {google.com/tpu: 4}}}]}}}}`
	unseen := fence.New(nil, slog.New(slog.DiscardHandler))
	for name, c := range map[string]struct {
		scene
		late bool
	}{
		"no answer in time":           {scene{api: neverAnswering, deadline: 200 * time.Millisecond}, true},
		"the API server's time-out":   {scene{api: answering(http.StatusGatewayTimeout, "Timeout")}, true},
		"a builder crashes":           {scene{api: neverAnswering, spec: crashing}, false},
		"a field has the wrong shape": {scene{api: neverAnswering, spec: "{headGroupSpec: 1}"}, false},
		"no fence":                    {scene{api: neverAnswering, fence: unseen}, false},
		"no fence, and no time":       {scene{api: neverAnswering, fence: unseen, deadline: time.Nanosecond}, false},
		"a webhook fails":             {scene{api: answering(http.StatusInternalServerError, "failed calling webhook")}, false},
		"something else is not found": {scene{api: answering(http.StatusNotFound, "no such thing")}, false},
		"the fence lists nothing":     {scene{api: answering(http.StatusForbidden, fenceMessage)}, false},
	} {
		if got := c.rehearse(t); got.Late != c.late || rehearsal.Outcome(got) != "unknown" {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAPanicInTheLookupIsNotLate(t *testing.T) {
	// Without a client, the dry run panics.
	service, err := lookup.New(lookup.Options{
		State: ct.Files(t, true, ""), Config: config.Config{Deadline: metav1.Duration{Duration: time.Minute}}, NoRegistry: true,
		Rehearsal: rehearsal.Options{API: &cluster.Live{}},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(service.Close)
	object := `{"spec": {"headGroupSpec": {"template": {"spec": {"containers": [{"name": "ray"}]}}}}}`
	got := lt.Answer[facts.Rehearsal](t, service, facts.Key{Lookup: facts.LookupRehearsal, Resource: "rayclusters", Object: object, DryRun: true})
	lt.Equal(t, "the answer", facts.Rehearsal{State: facts.Unknown, Detail: "raygate failed; see its log"}, got)
}

func TestAWebhooksWordsAreNotTakenForTheAPIServers(t *testing.T) {
	for _, words := range []string{`serviceaccount "vault" not found`, `User "injector" cannot create resource "secrets"`, "namespace not found"} {
		got := scene{api: answering(http.StatusForbidden, `admission webhook "inject.lab.test" denied the request: `+words)}.rehearse(t)
		if rehearsal.Outcome(got) != "refused" {
			t.Errorf("%s: got %+v", words, got)
		}
	}
}

func TestASubmitterIsUnknownIfItsJobIs(t *testing.T) {
	got := scene{resource: "rayjobs", spec: "{rayClusterSpec: " + plainCluster + "}", api: func(w http.ResponseWriter, request *http.Request) {
		if strings.HasSuffix(request.URL.Path, "/jobs") {
			answering(http.StatusInternalServerError, "failed calling webhook")(w, request)
			return
		}
		answering(http.StatusForbidden, fenceListing)(w, request)
	}}.rehearse(t)
	if len(got.Pods) != 2 || got.Pods[0].Outcome != facts.DryRunPassed || got.Pods[1].Outcome != facts.DryRunUnknown {
		t.Errorf("got %+v", got)
	}
}

func TestTheFencesListingMayHoldSpaces(t *testing.T) {
	tolerating := strings.Replace(fenceMessage, fence.Mark, "toleration,gpu,Exists,, toleration,team,,NoSchedule,ml "+fence.Mark, 1)
	got := scene{api: answering(http.StatusForbidden, tolerating+" account,default secret,my login container,ray,Always,false,my ray")}.rehearse(t)
	if pod := got.Pods[0]; len(pod.Containers) != 1 || pod.Containers[0].Image != "my ray" || len(pod.Tolerations) != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestOnOpenShiftPodSecurityDependsOnWhoAsks(t *testing.T) {
	const security, invalid = `pods "a" is forbidden: violates PodSecurity "restricted:latest"`, `Pod "a" is invalid: spec.hostname`
	for _, c := range []struct {
		platform config.Platform
		refusal  string
		want     facts.UserDependence
	}{
		{config.PlatformOpenShift, security, facts.UserPicksSCC},
		{config.PlatformOpenShift, invalid, ""},
		{config.PlatformKubernetes, security, ""},
	} {
		got := scene{api: answering(http.StatusForbidden, c.refusal), platform: c.platform}.rehearse(t).Pods[0]
		if !strings.Contains(got.Detail, c.refusal) || got.DependsOnUser != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}
