// Package registry asks container registries whether an image can be pulled, in few
// round trips, and without letting a slow registry hold its callers up.
package registry

import (
	"time"

	"github.com/raygate/raygate/provider/internal/background"
	"github.com/raygate/raygate/provider/internal/cache"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/registry/image"
	"github.com/raygate/raygate/provider/internal/registry/keyring"
	"github.com/raygate/raygate/provider/internal/registry/netguard"
)

// Limits. What exceeds one is answered unknown, with the reason.
const (
	// MaxConcurrent is how many lookups of one kind (manifests, contents, tags) run against one host.
	MaxConcurrent = 16
	// MaxWaiting is how many lookups of one kind may run or wait for one host.
	MaxWaiting = 1024
	// MaxHosts is how many hosts may be busy or hanging at once.
	MaxHosts = 256
	// MaxBodyBytes bounds a manifest, an image config or a page of tags.
	MaxBodyBytes = 4 << 20
	// MaxCached is the size of each cache of answers.
	MaxCached = 10_000
	// LookupTimeout ends a lookup that went on in the background, even if bytes are still arriving.
	LookupTimeout = 15 * time.Second

	maxTokens      = 512
	maxRedirects   = 5
	maxHangTimeout = 10 * time.Second
)

// Observer counts what the client does. It is called from many goroutines.
type Observer interface {
	// Cache reports whether an ask for a manifest was answered from the cache, named "registry".
	Cache(name string, hit bool)
	// RegistryError reports a lookup that gave no answer. class is one of the Class constants.
	RegistryError(class string)
}

type noopObserver struct{}

func (noopObserver) Cache(string, bool)   {}
func (noopObserver) RegistryError(string) {}

// Options configure a Client. Only Config is needed.
type Options struct {
	Config   config.Config
	Observer Observer
	Network  netguard.Network
	// Now is the clock that ages answers.
	Now func() time.Time
}

// Request names an image and who asks for it.
type Request struct {
	Image      image.Reference
	Credential keyring.Credential
	// IdentityToken says that the password is an OAuth refresh token, as `az acr login` stores.
	IdentityToken bool
	// AsCRIO asks as CRI-O does, and not as containerd.
	AsCRIO bool
	// MirrorOf is the image's own registry, if Image is at one of containerd's mirrors.
	MirrorOf string
	Trust    Trust
	Reuse    Reuse
}

// requestKey holds the credential's hash, so that an answer is reused only for the same credential.
type requestKey struct {
	host, path, identifier string
	credential             keyring.ID
	trust                  Trust
	asCRIO                 bool
	mirrorOf               string
}

func (r Request) key() requestKey {
	return requestKey{r.Image.Host, r.Image.Path, r.Image.Identifier(), r.Credential.ID(), r.Trust, r.AsCRIO, r.MirrorOf}
}

// Client is safe for concurrent use.
type Client struct {
	*shared
	transports *transports
	hostHints  *cache.Cache[string, hostHints]
	// tokens has no loader: only the registry's reply to a session shows that it must log in, and where.
	tokens *cache.Cache[requestKey, token]

	manifests *answerCache[Manifest]
	contents  *answerCache[Content]
	tags      *answerCache[Tags]
}

// shared is what a Client and its caches have in common.
type shared struct {
	// group runs the lookups, which outlive their callers.
	group    *background.Group
	now      func() time.Time
	observer Observer
	// hangTimeout is how long a lookup may take before its host counts as hanging.
	hangTimeout time.Duration
}

// New returns a client. It connects to nothing until it is asked.
func New(options Options) (*Client, error) {
	transports, err := newTransports(options.Config, options.Network)
	if err != nil {
		return nil, err
	}
	common := &shared{group: background.NewGroup(), now: options.Now, observer: options.Observer, hangTimeout: min(options.Config.Deadline.Duration, maxHangTimeout)}
	if common.now == nil {
		common.now = time.Now
	}
	if common.observer == nil {
		common.observer = noopObserver{}
	}
	if common.hangTimeout <= 0 {
		common.hangTimeout = maxHangTimeout
	}
	return &Client{
		shared:     common,
		transports: transports,
		hostHints:  cache.NewExpiring[string, hostHints](MaxHosts, time.Hour),
		tokens:     cache.NewExpiring[requestKey, token](maxTokens, tokenTTL),
		manifests:  newAnswerCache[Manifest](common, WorkingTTL),
		contents:   newAnswerCache[Content](common, contentTTL),
		tags:       newAnswerCache[Tags](common, WorkingTTL),
	}, nil
}

// Close ends the background lookups and waits for them.
func (c *Client) Close() {
	c.group.Stop()
	c.manifests.cache.Close()
	c.contents.cache.Close()
	c.tags.cache.Close()
	c.hostHints.Close()
	c.tokens.Close()
	c.transports.close()
}
