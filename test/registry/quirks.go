package registry

import (
	"fmt"
	"net/http"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// quirk stands in front of a host, and reports whether it has answered the request.
type quirk func(w http.ResponseWriter, req *http.Request) bool

// AddQuirks adds hosts that answer as some real registries are documented to, and gives
// public.test/open/ray the tags dangling, no-config, chart and schema1, which no node can run.
func (r *Registry) AddQuirks() {
	for name, q := range map[string]quirk{
		"hide.test":     hiding,
		"pingonly.test": challengingOnlyPing,
		"waf.test":      refusing(http.StatusForbidden, func(*http.Request) bool { return true }),
		"harbor.test":   refusing(http.StatusPreconditionFailed, isContent),
		"odd.test":      refusing(http.StatusForbidden, func(req *http.Request) bool { return req.Method == http.MethodGet && isContent(req) }),
		// Spegel cannot tell which registry it stands for without ?ns=.
		"spegel.test": refusing(http.StatusNotFound, func(req *http.Request) bool { return isContent(req) && !req.URL.Query().Has("ns") }),
		// A pull-through cache, in which only the nodes' role finds an image that nobody has pulled yet.
		"111122223333.dkr.ecr.us-east-1.amazonaws.com": importingForNodes,
	} {
		r.AddHost(name, Open)
		r.change(name, func(h *host) { h.quirk = q })
	}
	r.AddHost("111122223333.dkr.ecr.eusc-de-east-1.amazonaws.eu", Basic)
	r.AddLogin("bob", "builder")

	gone := v1.Descriptor{MediaType: types.OCIManifestSchema1, Size: 400, Digest: v1.Hash{Algorithm: "sha256", Hex: strings.Repeat("ab", 32)}}
	child, config := gone, gone
	child.Platform, config.MediaType = &v1.Platform{OS: "linux", Architecture: "amd64"}, types.OCIConfigJSON
	withConfig := func(config v1.Descriptor) v1.Descriptor {
		return r.storeJSON(types.OCIManifestSchema1, v1.Manifest{SchemaVersion: 2, MediaType: types.OCIManifestSchema1, Config: config, Layers: []v1.Descriptor{}})
	}
	for tag, content := range map[string]v1.Descriptor{
		"dangling":  r.storeJSON(types.OCIImageIndex, v1.IndexManifest{SchemaVersion: 2, MediaType: types.OCIImageIndex, Manifests: []v1.Descriptor{child}}),
		"no-config": withConfig(config),
		"chart":     withConfig(r.store("application/vnd.cncf.helm.config.v1+json", []byte(`{"name": "ray", "version": "1.0.0"}`))),
		"schema1":   r.store(types.DockerManifestSchema1Signed, []byte(`{"schemaVersion": 1, "name": "open/ray", "tag": "schema1", "fsLayers": []}`)),
	} {
		r.SetTag("public.test", "open/ray", tag, content.Digest.String())
	}
	r.SetTag("odd.test", "team/tools", "get-blocked", r.Digest("2.52.0"))
}

func isContent(req *http.Request) bool { return route.MatchString(req.URL.Path) }

func refusing(status int, applies func(*http.Request) bool) quirk {
	return func(w http.ResponseWriter, req *http.Request) bool {
		if applies(req) {
			refuse(w, status, "DENIED")
		}
		return applies(req)
	}
}

// hiding is Artifactory's way: 404 for whoever may not read.
func hiding(w http.ResponseWriter, req *http.Request) bool {
	return readableByUserAlone(w, req, req.Header.Get("Authorization") == "")
}

func challengingOnlyPing(w http.ResponseWriter, req *http.Request) bool {
	return readableByUserAlone(w, req, req.URL.Path == "/v2/")
}

func readableByUserAlone(w http.ResponseWriter, req *http.Request, challenge bool) bool {
	switch {
	case req.URL.Path == "/token", req.Header.Get("Authorization") == "Bearer "+User:
		return false
	case challenge:
		w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer realm="https://%s/token",service=%[1]q`, req.Host))
		refuse(w, http.StatusUnauthorized, "UNAUTHORIZED")
	default:
		refuse(w, http.StatusNotFound, "NAME_UNKNOWN")
	}
	return true
}

func importingForNodes(w http.ResponseWriter, req *http.Request) bool {
	switch _, password, given := req.BasicAuth(); {
	case !given:
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		refuse(w, http.StatusUnauthorized, "UNAUTHORIZED")
	case password != "node":
		refuse(w, http.StatusNotFound, "NAME_UNKNOWN")
	default:
		return false
	}
	return true
}
