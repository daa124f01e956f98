package registry

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
)

// hop is the RoundTripper under one request and its redirects. net/http would pass a
// credential on to a subdomain or another port; hop lets it go to the first origin only.
type hop struct {
	session *session
	first   string
	count   int
	strayed bool
}

func (h *hop) RoundTrip(request *http.Request) (*http.Response, error) {
	s, target := h.session, request.URL
	if h.count++; h.count == 1 {
		h.first = origin(target)
	}
	h.strayed = h.strayed || origin(target) != h.first

	var refusal *Error
	switch {
	case h.count > maxRedirects+1:
		refusal = failure(ClassProtocol, "%s redirected more than %d times", s.Image.Host, maxRedirects)
	case target.Scheme != "https" && !s.mayUsePlainHTTP(target.Host):
		refusal = failure(ClassProtocol, "%s points to %s over plain HTTP (see registries[].plainHTTP in raygate's config)", s.Image.Host, showHost(target.Host))
	case h.strayed && request.Body != nil:
		refusal = failure(ClassProtocol, "the token service of %s redirected a login to %s", s.Image.Host, showHost(target.Host))
	}
	if refusal != nil {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, refusal
	}

	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", "raygate")
	request.Header.Del("Referer")
	if h.strayed {
		request.Header.Del("Authorization")
	}
	response, err := s.client.transports.to(target.Host, s.Image.Host, s.Trust).RoundTrip(request)
	if err != nil {
		return nil, classify(s.nameOf(target.Host), err)
	}
	if h.strayed && isRefusal(response.StatusCode) {
		// A node may have sent that host a credential, so its refusal proves nothing.
		_ = response.Body.Close()
		return nil, failure(ClassProtocol, "%s redirected to %s, which wants a login of its own", s.Image.Host, showHost(target.Host))
	}
	return response, nil
}

func origin(u *url.URL) string {
	port := "443"
	if u.Scheme == "http" {
		port = "80"
	}
	return u.Scheme + " " + strings.ToLower(u.Hostname()) + " " + cmp.Or(u.Port(), port)
}
