// Package registry serves every registry that the tests name from one handler, told apart by the Host header.
package registry

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// The login that every host accepts.
const (
	User     = "alice"
	Password = "wonderland"
)

// Auth is how a host asks for a login.
type Auth int

// The ways to ask.
const (
	// Open asks for none.
	Open Auth = iota
	// Basic wants Basic authentication for everything.
	Basic
	// Token uses the Bearer flow, and lets anyone read open/* and library/*.
	Token
	// PrivateToken uses the Bearer flow, and has nothing public.
	PrivateToken
)

// Hosts with a part to play beyond their way of asking for a login.
const (
	// CloudHost looks like ECR, which nodes log in to by themselves.
	CloudHost = "123456789012.dkr.ecr.eu-west-1.amazonaws.com"
	// PortHost is served on a port other than 443.
	PortHost = "ported.test:5000"
	// MirrorHost is open, and serves the usual repositories.
	MirrorHost = "mirror.test"
	// NoHeadHost answers HEAD with 405.
	NoHeadHost = "nohead.test"
	// InternalHost is OpenShift's own registry.
	InternalHost = "image-registry.openshift-image-registry.svc:5000"
)

// Registry is an http.Handler. Its methods are safe for concurrent use.
//
// Every host starts with the repositories team/ray, team/tools, open/ray and open/tools, and each of those with the
// tags 2.52.0 (amd64), 2.52.0-aarch64, multi (an index of arm64 and amd64) and arm-only (an index of arm64).
type Registry struct {
	content Content

	mu       sync.Mutex
	hosts    map[string]*host
	logins   map[string]string // user to password
	blobs    map[string]blob   // by digest
	defaults map[string]string // tag to digest
	requests []Request
}

type host struct {
	auth         Auth
	repositories map[string]map[string]string // name to tag to digest
	latency      time.Duration
	fault        Fault
	quirk        quirk
}

// Request is one that the registry received.
type Request struct {
	Host, Method, Path string
	// Authorization is the header as sent.
	Authorization string
}

// New makes a registry whose images hold content. With nil they hold one small file and cannot run.
func New(content Content) *Registry {
	if content == nil {
		content = inert
	}
	r := &Registry{
		content: content,
		hosts:   map[string]*host{},
		logins:  map[string]string{User: Password},
		blobs:   map[string]blob{},
	}
	r.defaults = map[string]string{
		"2.52.0":         r.Image("", "amd64"),
		"2.52.0-aarch64": r.Image("", "arm64"),
		"multi":          r.Index("", "arm64", "amd64"),
		"arm-only":       r.Index("", "arm64"),
	}
	for auth, names := range map[Auth][]string{
		Open:         {"public.test", NoHeadHost, MirrorHost, "registry.access.redhat.com"},
		Basic:        {"private.test", "eu.corp.test", PortHost, CloudHost},
		Token:        {"hub.test", "registry-1.docker.io", "index.docker.io"},
		PrivateToken: {"registry.redhat.io", InternalHost},
	} {
		for _, name := range names {
			r.AddHost(name, auth)
		}
	}
	return r
}

// AddHost serves one more host, with the usual repositories, or resets one. A port other than 443 is part of the name.
func (r *Registry) AddHost(name string, auth Auth) {
	r.mu.Lock()
	defer r.mu.Unlock()
	h := &host{auth: auth, repositories: map[string]map[string]string{}}
	for _, repository := range []string{"team/ray", "team/tools", "open/ray", "open/tools"} {
		h.repositories[repository] = maps.Clone(r.defaults)
	}
	r.hosts[name] = h
}

// Hosts lists the hosts served, sorted.
func (r *Registry) Hosts() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Sorted(maps.Keys(r.hosts))
}

// AddLogin makes every host accept one more user.
func (r *Registry) AddLogin(user, password string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.logins[user] = password
}

// Digest returns the digest that one of the usual tags starts with.
func (r *Registry) Digest(tag string) string { return r.defaults[tag] }

// SetTag adds or moves a tag, creating the repository if need be. The digest comes from Image, Index or Digest.
func (r *Registry) SetTag(hostName, repository, tag, digest string) {
	r.change(hostName, func(h *host) {
		if h.repositories[repository] == nil {
			h.repositories[repository] = map[string]string{}
		}
		h.repositories[repository][tag] = digest
	})
}

// DeleteTag removes a tag. Its manifest can still be pulled by digest.
func (r *Registry) DeleteTag(hostName, repository, tag string) {
	r.change(hostName, func(h *host) { delete(h.repositories[repository], tag) })
}

// SetLatency delays each of a host's responses, and each new connection through the proxy by twice as much.
func (r *Registry) SetLatency(hostName string, latency time.Duration) {
	r.change(hostName, func(h *host) { h.latency = latency })
}

// SetFault makes a host misbehave, until it is set to Healthy.
func (r *Registry) SetFault(hostName string, fault Fault) {
	r.change(hostName, func(h *host) { h.fault = fault })
}

// Requests returns, in order, what a host has received; for "", what all have.
func (r *Registry) Requests(hostName string) []Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.requests), func(q Request) bool { return hostName != "" && q.Host != hostName })
}

func (r *Registry) change(hostName string, edit func(*host)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	h := r.hosts[hostName]
	if h == nil {
		panic("registry: no host " + hostName + "; call AddHost first")
	}
	edit(h)
}
