package registry

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// errLoginRefused is the token service's 401 or 403.
var errLoginRefused = errors.New("the token service refused the login")

// token is the answer to a challenge. The zero value sends nothing.
type token struct {
	authorization string
	// issued is when a token service accepted the credential; zero for Basic.
	issued time.Time
}

func (s *session) scope() string { return "repository:" + s.Image.Path + ":pull" }

// tokenKey is per credential and scope.
func (s *session) tokenKey() requestKey {
	key := s.key()
	key.identifier = ""
	return key
}

// login answers a challenge. It asks the token service once at most for each, since
// failed logins count towards locking an account.
func (s *session) login(ctx context.Context, c challenge) (token, error) {
	if c.scheme == schemeBasic {
		if s.Credential.Anonymous() {
			return token{}, nil
		}
		username, password := s.Credential.Reveal()
		return token{authorization: "Basic " + base64.StdEncoding.EncodeToString([]byte(username+":"+password))}, nil
	}
	if c.scope == s.scope() {
		c.scope = ""
	}
	if c != s.last.challenge {
		s.last.challenge = c
		s.last.token, s.last.err = s.exchange(ctx, c)
	}
	return s.last.token, s.last.err
}

func (s *session) exchange(ctx context.Context, c challenge) (token, error) {
	service := "the token service of " + s.Image.Host
	realm, err := url.Parse(c.realm)
	if err != nil || realm.Host == "" {
		return token{}, failure(ClassProtocol, "%s has no valid URL", service)
	}
	// Naming the realm's own host turns off the library's ban on private addresses.
	// Company token services have those, and netguard makes the finer check.
	host, err := name.NewRegistry(realm.Host)
	if err != nil {
		return token{}, failure(ClassProtocol, "%s has no valid URL", service)
	}
	auth := authn.Anonymous
	if username, password := s.Credential.Reveal(); s.IdentityToken {
		auth = authn.FromConfig(authn.AuthConfig{IdentityToken: password})
	} else if !s.Credential.Anonymous() {
		auth = &authn.Basic{Username: username, Password: password}
	}
	issued := s.client.now()
	granted, err := transport.Exchange(ctx, host, auth, &redirectGuard{session: s}, append(strings.Fields(c.scope), s.scope()), &transport.Challenge{
		Scheme:     c.scheme,
		Parameters: map[string]string{"realm": c.realm, "service": c.service},
		Insecure:   true, // redirectGuard decides where plain HTTP may go.
	})
	if status, ok := errors.AsType[*transport.Error](err); ok {
		if isRefusal(status.StatusCode) {
			return token{}, errLoginRefused
		}
		return token{}, badStatus(service, status.StatusCode)
	}
	if _, ok := errors.AsType[*Error](err); ok || err != nil && ctx.Err() != nil {
		return token{}, classify(service, err)
	}
	if err != nil {
		return token{}, failure(ClassProtocol, "%s sent no token", service)
	}
	fresh := token{"Bearer " + cmp.Or(granted.AccessToken, granted.Token), issued}
	s.client.tokens.Set(s.tokenKey(), fresh)
	return fresh, nil
}
