package registry

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const anonymous = "anonymous"

var route = regexp.MustCompile(`^/v2/(.+)/(manifests|blobs|tags)/([^/]+)$`)

// ServeHTTP answers the pull side of the OCI distribution API.
func (r *Registry) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	name := strings.TrimSuffix(req.Host, ":443")
	h, known := r.receive(name, req)
	if !known {
		refuse(w, http.StatusMisdirectedRequest, "UNSUPPORTED")
		return
	}
	if !sleep(req, h.latency) || r.misbehave(w, req, name, h.fault) || h.quirk != nil && h.quirk(w, req) {
		return
	}
	if req.URL.Path == "/token" {
		r.serveToken(w, req)
		return
	}
	var repository, kind, reference string
	if match := route.FindStringSubmatch(req.URL.Path); match != nil {
		repository, kind, reference = match[1], match[2], match[3]
	}
	switch challenge := r.challenge(req, name, h.auth, repository); {
	case challenge != "":
		w.Header().Set("WWW-Authenticate", challenge)
		refuse(w, http.StatusUnauthorized, "UNAUTHORIZED")
	case repository == "":
		reply(w, http.StatusOK, struct{}{})
	case name == NoHeadHost && req.Method == http.MethodHead:
		refuse(w, http.StatusMethodNotAllowed, "UNSUPPORTED")
	default:
		r.serveContent(w, h, repository, kind, reference)
	}
}

func (r *Registry) receive(name string, req *http.Request) (host, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requests = append(r.requests, Request{name, req.Method, req.URL.Path, req.Header.Get("Authorization")})
	if h := r.hosts[name]; h != nil {
		return *h, true
	}
	return host{}, false
}

// challenge is empty if the request may go on.
func (r *Registry) challenge(req *http.Request, name string, auth Auth, repository string) string {
	switch auth {
	case Open:
		return ""
	case Basic:
		if user, password, ok := req.BasicAuth(); ok && r.accepts(user, password) {
			return ""
		}
		return `Basic realm="test"`
	}
	public := repository == "" || auth == Token && (strings.HasPrefix(repository, "open/") || strings.HasPrefix(repository, "library/"))
	if bearer, ok := strings.CutPrefix(req.Header.Get("Authorization"), "Bearer "); ok && (r.knows(bearer) || public && bearer == anonymous) {
		return ""
	}
	return fmt.Sprintf(`Bearer realm="https://%s/token",service=%q`, name, name)
}

// serveToken takes the login as Basic authentication, or as an OAuth form, which containerd tries first.
func (r *Registry) serveToken(w http.ResponseWriter, req *http.Request) {
	user, password, given := req.BasicAuth()
	if req.Method == http.MethodPost {
		user, password, given = req.PostFormValue("username"), req.PostFormValue("password"), true
	}
	token := anonymous
	if given {
		if !r.accepts(user, password) {
			refuse(w, http.StatusUnauthorized, "UNAUTHORIZED")
			return
		}
		token = user
	}
	reply(w, http.StatusOK, map[string]string{"token": token, "access_token": token})
}

// knows says whether a token is valid. A user's token is their name.
func (r *Registry) knows(token string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, known := r.logins[token]
	return known
}

func (r *Registry) accepts(user, password string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	want, known := r.logins[user]
	return known && password == want
}

func (r *Registry) serveContent(w http.ResponseWriter, h host, repository, kind, reference string) {
	r.mu.Lock()
	tags, known := h.repositories[repository]
	var names []string
	if kind == "tags" {
		names = slices.Sorted(maps.Keys(tags))
	}
	if digest, ok := tags[reference]; ok {
		reference = digest
	}
	content, stored := r.blobs[reference]
	r.mu.Unlock()

	switch {
	case !known:
		refuse(w, http.StatusNotFound, "NAME_UNKNOWN")
	case kind == "tags":
		reply(w, http.StatusOK, map[string]any{"name": repository, "tags": names})
	case !stored:
		refuse(w, http.StatusNotFound, "MANIFEST_UNKNOWN")
	default:
		w.Header().Set("Content-Type", string(content.mediaType))
		w.Header().Set("Content-Length", strconv.Itoa(len(content.data)))
		w.Header().Set("Docker-Content-Digest", reference)
		_, _ = w.Write(content.data)
	}
}

func refuse(w http.ResponseWriter, status int, code string) {
	reply(w, status, map[string]any{"errors": []map[string]string{{"code": code}}})
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
