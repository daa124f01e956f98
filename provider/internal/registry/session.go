package registry

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/raygate/raygate/provider/internal/registry/image"
)

const (
	dockerHubEndpoint = "registry-1.docker.io"
	drainTime         = 50 * time.Millisecond
	drainBytes        = 4 << 10
	// accept has every type, as some registries answer 404 for a manifest of a type left out.
	accept = string(types.OCIImageIndex + ", " + types.DockerManifestList + ", " + types.OCIManifestSchema1 + ", " + types.DockerManifestSchema2 + ", */*")
)

// hostHints are what a host did last time. They save round trips; a refusal is always confirmed without them.
type hostHints struct {
	challenge challenge
	// refusesHEAD says that GET found what HEAD did not.
	refusesHEAD bool
	// ping is the challenge at /v2/, if pinged.
	ping   challenge
	pinged bool
}

// session is one lookup's requests to one repository with one credential.
type session struct {
	Request
	client *Client
	// endpoint is the host that serves the API.
	endpoint string
	plain    bool

	token token
	// triedHints says that the first token was taken from the cache or the host's last challenge.
	triedHints bool
	// loggedIn says that token answers a challenge made during this lookup, so a refusal is final.
	loggedIn bool
	// challengedAtPing says that token answers the challenge at /v2/.
	challengedAtPing bool
	// last is the latest exchange with a token service, which is not repeated for the same challenge.
	last struct {
		challenge challenge
		token     token
		err       error
	}
}

// response is read in full. Only a 200 has a body.
type response struct {
	status int
	header http.Header
	body   []byte
}

func (c *Client) open(request Request) *session {
	s := &session{Request: request, client: c, endpoint: request.Image.Host, plain: c.transports.plainHTTP(request.Image.Host)}
	if s.endpoint == image.DockerHub {
		s.endpoint = dockerHubEndpoint
	}
	return s
}

func (s *session) mayUsePlainHTTP(host string) bool {
	return s.plain || s.Trust.Insecure || s.client.transports.plainHTTP(host)
}

// nameOf is the name to show for a host in a message.
func (s *session) nameOf(host string) string {
	if host == s.endpoint {
		return s.Image.Host
	}
	return showHost(host)
}

func (s *session) hostHints() hostHints {
	known, _ := s.client.hostHints.Get(s.Image.Host)
	return known
}

func (s *session) updateHints(change func(*hostHints)) {
	known := s.hostHints()
	change(&known)
	s.client.hostHints.Set(s.Image.Host, known)
}

func isRefusal(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}

// do asks for a path below the repository. containerd asks with no credential first and answers
// the challenge that comes back. do starts from the host's last challenge instead, and does
// as a node does only if that is refused: the repository may be open, or the token stale.
func (s *session) do(ctx context.Context, method, path string) (response, error) {
	if !s.triedHints {
		s.triedHints = true
		if !s.AsCRIO {
			s.tokenFromHints(ctx)
		} else if err := s.loginFirst(ctx); err != nil {
			return response{}, err
		}
	}
	guess := s.token
	guessed, err := s.send(ctx, method, path)
	if err != nil || s.loggedIn || !isRefusal(guessed.status) {
		return guessed, err
	}
	bare := guessed
	if guess != (token{}) {
		s.token = token{}
		s.client.tokens.Delete(s.tokenKey())
		bare, err = s.send(ctx, method, path)
		if err != nil || !isRefusal(bare.status) {
			return bare, err
		}
	}
	c := parseChallenge(bare.header)
	if c.scheme == "" && s.challengedAtPing {
		return guessed, nil
	}
	if c.scheme == "" {
		// No login was asked for, so this is a firewall or the like, which may well let the nodes through.
		return response{}, failure(ClassUnchallenged, "%s answered %d without asking for a login, as a firewall does", s.Image.Host, bare.status)
	}
	s.updateHints(func(h *hostHints) { h.challenge = challenge{scheme: c.scheme, realm: c.realm, service: c.service} })
	s.token, err = s.login(ctx, c)
	if err != nil {
		return response{}, err
	}
	s.loggedIn = true
	if s.token == guess {
		return guessed, nil
	}
	return s.send(ctx, method, path)
}

// loginFirst does as CRI-O, which takes the challenge from /v2/ and logs in before it asks for anything.
// A refusal after that is still confirmed as containerd would, since the token or the challenge may be old.
func (s *session) loginFirst(ctx context.Context) (err error) {
	hints := s.hostHints()
	if !hints.pinged {
		got, err := s.send(ctx, http.MethodGet, "")
		if err != nil {
			return err
		}
		hints.ping = parseChallenge(got.header)
		hints.ping.scope = ""
		s.updateHints(func(h *hostHints) {
			h.ping, h.pinged = hints.ping, got.status == http.StatusOK || hints.ping.scheme != ""
		})
	}
	if cached, ok := s.cachedToken(); ok {
		s.token = cached
	} else if hints.ping.scheme != "" {
		s.token, err = s.login(ctx, hints.ping)
	}
	s.challengedAtPing = hints.ping.scheme != ""
	return err
}

func (s *session) cachedToken() (token, bool) {
	cached, ok := s.client.tokens.Get(s.tokenKey())
	return cached, ok && s.client.now().Sub(cached.issued) < tokenTTL
}

// tokenFromHints sets the token that the host will probably want, without asking the host.
func (s *session) tokenFromHints(ctx context.Context) {
	if cached, ok := s.cachedToken(); ok {
		s.token = cached
	} else if c := s.hostHints().challenge; c.scheme != "" && (s.Credential.Anonymous() || c.inDomainOf(s.Image.Host)) {
		var err error
		// login keeps the error, for the case that the registry does make this challenge.
		s.token, err = s.login(ctx, c)
		if err != nil && !errors.Is(err, errLoginRefused) {
			s.updateHints(func(h *hostHints) { h.challenge = challenge{} })
		}
	}
}

func (s *session) send(ctx context.Context, method, path string) (response, error) {
	got, err := s.sendOnce(ctx, method, path)
	if failed, ok := errors.AsType[*Error](err); ok && s.Trust.Insecure && !s.plain && (failed.Class == ClassTLS || failed.Class == ClassNetwork) {
		s.plain = true
		return s.sendOnce(ctx, method, path)
	}
	return got, err
}

func (s *session) sendOnce(ctx context.Context, method, path string) (response, error) {
	scheme := "https://"
	if s.plain {
		scheme = "http://"
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, scheme+s.endpoint+s.urlOf(path), nil)
	if err != nil {
		return response{}, failure(ClassProtocol, "%s is not a valid host", s.Image.Host)
	}
	if strings.HasPrefix(path, "manifests/") {
		request.Header.Set("Accept", accept)
	}
	if s.token.authorization != "" {
		request.Header.Set("Authorization", s.token.authorization)
	}
	raw, err := (&http.Client{Transport: &redirectGuard{session: s}}).Do(request)
	if err != nil {
		return response{}, classify(s.Image.Host, err)
	}
	defer func() { _ = raw.Body.Close() }()
	got := response{status: raw.StatusCode, header: raw.Header}
	switch {
	case method == http.MethodHead:
	case raw.StatusCode == http.StatusOK:
		got.body, err = s.read(raw)
	default:
		// Only the status is needed. The body is drained, briefly, so that the connection can be reused.
		defer time.AfterFunc(drainTime, cancel).Stop()
		_, _ = io.CopyN(io.Discard, raw.Body, drainBytes)
	}
	return got, err
}

// urlOf takes a path below the repository, or "" for the API's root.
func (s *session) urlOf(path string) string {
	if path == "" {
		return "/v2/"
	}
	path = "/v2/" + s.Image.Path + "/" + path
	if s.MirrorOf == "" {
		return path
	}
	// A mirror that serves several registries needs to be told which one is meant.
	separator := "?"
	if strings.Contains(path, "?") {
		separator = "&"
	}
	return path + separator + url.Values{"ns": {s.MirrorOf}}.Encode()
}

func (s *session) read(raw *http.Response) ([]byte, error) {
	tooLarge := failure(ClassTooLarge, "%s sent more than %d MiB", s.Image.Host, MaxBodyBytes>>20)
	if raw.ContentLength > MaxBodyBytes {
		return nil, tooLarge
	}
	body, err := io.ReadAll(io.LimitReader(raw.Body, MaxBodyBytes+1))
	if err != nil {
		return nil, classify(s.Image.Host, err)
	}
	if len(body) > MaxBodyBytes {
		return nil, tooLarge
	}
	return body, nil
}
