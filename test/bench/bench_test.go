package main

import (
	"bytes"
	"encoding/json"
	"encoding/pem"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"
)

func TestPercentileIsByNearestRank(t *testing.T) {
	var hundred samples
	for i := range 100 {
		hundred = append(hundred, time.Duration(100-i))
	}
	got := []time.Duration{hundred.median(), hundred.percentile(99), samples{7}.percentile(99), samples{3, 1, 2}.median()}
	if want := []time.Duration{50, 99, 7, 2}; !slices.Equal(got, want) {
		t.Errorf("got %d, want %d", got, want)
	}
}

func TestTargetsAreJudgedAtTheirBounds(t *testing.T) {
	got := []string{atMost(2).verdict(2), atMost(2).verdict(2.001), below(2).verdict(2), atLeast(2).verdict(2), atLeast(2).verdict(1), atMost(2).verdict(math.NaN()), target{}.verdict(1)}
	if want := []string{"met", "MISSED", "MISSED", "met", "MISSED", "MISSED", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnknownBenchmarkIsNamed(t *testing.T) {
	if _, err := choose("audit,audti"); err == nil || !strings.Contains(err.Error(), `"audti"`) {
		t.Errorf("got %v", err)
	}
}

func TestPeerIsAskedItsKeyAndMustAnswerIt(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		item := externaldata.Item{Error: "no such key"}
		if body, _ := io.ReadAll(r.Body); bytes.Contains(body, []byte(`["known"]`)) {
			item = externaldata.Item{Key: "known", Value: true}
		}
		_ = json.NewEncoder(w).Encode(externaldata.ProviderResponse{Response: externaldata.Response{Items: []externaldata.Item{item}}})
	}))
	defer server.Close()
	caFile := filepath.Join(t.TempDir(), "ca.crt")
	if err := os.WriteFile(caFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o644); err != nil {
		t.Fatal(err)
	}
	for key, answered := range map[string]bool{"known": true, "unknown": false} {
		endpoint, err := peer{url: server.URL, key: key, caFile: caFile}.endpoint()
		if err != nil {
			t.Fatal(err)
		}
		if rate, err := endpoint.load(t.Context(), time.Millisecond); (err == nil) != answered || (rate > 0) != answered {
			t.Errorf("key %q: %.0f a second, error %v", key, rate, err)
		}
	}
}
