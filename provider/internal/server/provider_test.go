package server_test

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/open-policy-agent/frameworks/constraint/pkg/apis/externaldata/unversioned"
	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"

	"github.com/raygate/raygate/provider/internal/server"
)

func request(keys ...string) string {
	return string(must(json.Marshal(externaldata.NewProviderRequest(keys))))
}

func TestGatekeepersOwnClientReadsTheAnswer(t *testing.T) {
	f := start(t, nil)
	provider := &unversioned.Provider{Spec: unversioned.ProviderSpec{
		URL: "https://" + f.Addr("provider") + "/v1/lookup", Timeout: 60, CABundle: base64.StdEncoding.EncodeToString(f.ca.PEM),
	}}
	defer externaldata.DefaultClientCache().Invalidate(provider.Name)
	keys := []string{`{"a":"<\"é>"}`, "b"}
	got, status, err := externaldata.DefaultSendRequestToProvider(t.Context(), provider, keys, &f.tls(f.clientCA, gatekeeper).Certificates[0])
	if err != nil || status != http.StatusOK {
		t.Fatalf("got %d, %v", status, err)
	}
	want := &externaldata.ProviderResponse{
		APIVersion: "externaldata.gatekeeper.sh/v1beta1", Kind: "ProviderResponse",
		Response: externaldata.Response{Idempotent: true, Items: []externaldata.Item{{Key: keys[0], Value: keys[0]}, {Key: "b", Value: "b"}}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestProviderRequests(t *testing.T) {
	f := start(t, nil)
	for _, c := range []struct {
		method, path, body string
		status             int
		answer             string
	}{
		{"POST", "/v1/pin", request("a"), 200, `"value":"pinned"`},
		{"POST", "/v1/ping", request("a"), 200, "pong"},
		{"POST", "/v1/lookup", request(), 200, `"idempotent":true`},
		{"POST", "/v1/lookup", request(make([]string, server.MaxKeys)...), 200, `"items"`},
		{"POST", "/v1/lookup", "", 400, `"systemError":"body is not a ProviderRequest in JSON: unexpected end`},
		{"POST", "/v1/lookup", request("a") + "x", 400, "after top-level value"},
		{"POST", "/v1/lookup", `{"request":{"keys":[1]}}`, 400, "request.keys"},
		{"POST", "/v1/lookup", `{"kind":"AdmissionReview"}`, 400, `kind is \"AdmissionReview\", want \"ProviderRequest\"`},
		{"POST", "/v1/lookup", `{"kind":"ProviderRequest","apiVersion":"v1"}`, 400, `apiVersion is \"v1\"`},
		{"POST", "/v1/lookup", request(make([]string, server.MaxKeys+1)...), 413, "20001 keys; the limit is 20000"},
		{"POST", "/v1/lookup", strings.Repeat(" ", server.MaxBodyBytes+1), 413, "limit of 32 MiB"},
		{"GET", "/v1/lookup", "", 405, "use POST"},
		{"POST", "/", request("a"), 404, `"systemError":"no such path"`},
	} {
		f.want("provider", c.method, c.path, c.body, c.status, c.answer)
	}
	for _, line := range []string{`{code="200",endpoint="lookup"} 2`, `{code="200",endpoint="pin"} 1`, `{code="400",endpoint="lookup"} 5`} {
		f.want("ops", "GET", "/metrics", "", 200, "raygate_provider_requests_total"+line+"\n")
	}
}

func TestABodyOfUnknownLengthIsLimitedToo(t *testing.T) {
	f := start(t, nil)
	body := io.MultiReader(strings.NewReader(strings.Repeat(" ", server.MaxBodyBytes+1)))
	status, text, err := call(f.tls(f.clientCA, gatekeeper), "POST", "https://"+f.Addr("provider")+"/v1/lookup", body)
	if status != http.StatusRequestEntityTooLarge {
		t.Errorf("got %d %q, %v", status, text, err)
	}
}

func TestAPanicIsASystemError(t *testing.T) {
	f := start(t, func(o *server.Options) { o.Answerer = echo{before: func() { panic("bug") }} })
	f.want("provider", "POST", "/v1/lookup", request("a"), 500, `"systemError":"internal error`)
	f.want("ops", "GET", "/metrics", "", 200, `raygate_provider_requests_total{code="500",endpoint="lookup"} 1`)
}
