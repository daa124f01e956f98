// Package registry asks container registries whether an image can be pulled, in few
// round trips, and without letting a slow registry hold its callers up.
package registry

import (
	"context"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/image"
	"github.com/raygate/raygate/provider/internal/keyring"
	"github.com/raygate/raygate/provider/internal/netguard"
)

// Limits. What exceeds one is answered unknown, with the reason.
const (
	// MaxConcurrent is how many lookups of one kind (manifests, platforms, tags) run against one host.
	MaxConcurrent = 16
	// MaxWaiting is how many lookups of one kind may run or wait for one host.
	MaxWaiting = 1024
	// MaxHosts is how many hosts may be busy or hanging at once.
	MaxHosts = 256
	// MaxBodyBytes bounds a manifest, an image config or a page of tags.
	MaxBodyBytes = 4 << 20
	// MaxCached is the size of each cache of answers.
	MaxCached = 10_000
	// LookupTimeout ends a lookup that went on in the background, however it dribbles.
	LookupTimeout = 15 * time.Second

	maxTokens    = 512
	maxRedirects = 5
	maxPatience  = 10 * time.Second
)

// Observer counts what the client does. It is called from many goroutines.
type Observer interface {
	// Cache reports whether an ask for a manifest was answered from the cache, named "registry".
	Cache(name string, hit bool)
	// RegistryError reports a lookup that came to nothing. class is one of the Class constants.
	RegistryError(class string)
}

type noObserver struct{}

func (noObserver) Cache(string, bool)   {}
func (noObserver) RegistryError(string) {}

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
	Trust         Trust
	Reuse         Reuse
}

// requestKey holds the credential's hash, so that no tenant gains from another's answer.
type requestKey struct {
	host, path, identifier string
	credential             keyring.ID
	trust                  Trust
}

func (r Request) key() requestKey {
	return requestKey{r.Image.Host, r.Image.Path, r.Image.Identifier(), r.Credential.ID(), r.Trust}
}

// Client is safe for concurrent use.
type Client struct {
	*background
	transports *transports
	habits     *otter.Cache[string, habits]
	tokens     *otter.Cache[requestKey, token]

	manifests *memo[Manifest]
	platforms *memo[[]string]
	tags      *memo[[]string]
}

// background is what lookups that outlive their callers share.
type background struct {
	ctx      context.Context
	stop     context.CancelFunc
	running  sync.WaitGroup
	now      func() time.Time
	observer Observer
	// patience is how long a lookup may take before its host counts as hanging.
	patience time.Duration
}

// New returns a client. It connects to nothing until it is asked.
func New(options Options) (*Client, error) {
	transports, err := newTransports(options.Config, options.Network)
	if err != nil {
		return nil, err
	}
	bg := &background{now: options.Now, observer: options.Observer, patience: min(options.Config.Deadline.Duration, maxPatience)}
	bg.ctx, bg.stop = context.WithCancel(context.Background())
	if bg.now == nil {
		bg.now = time.Now
	}
	if bg.observer == nil {
		bg.observer = noObserver{}
	}
	if bg.patience <= 0 {
		bg.patience = maxPatience
	}
	return &Client{
		background: bg,
		transports: transports,
		habits:     newCache[string, habits](MaxHosts, time.Hour),
		tokens:     newCache[requestKey, token](maxTokens, tokenLife),
		manifests:  newMemo[Manifest](bg, WorkingLife),
		platforms:  newMemo[[]string](bg, platformsLife),
		tags:       newMemo[[]string](bg, WorkingLife),
	}, nil
}

// Close ends the background lookups and waits for them.
func (c *Client) Close() {
	c.stop()
	c.manifests.close()
	c.platforms.close()
	c.tags.close()
	c.running.Wait()
	c.habits.StopAllGoroutines()
	c.tokens.StopAllGoroutines()
	c.transports.close()
}

func newCache[K comparable, V any](size int, life time.Duration) *otter.Cache[K, V] {
	return otter.Must(&otter.Options[K, V]{MaximumSize: size, ExpiryCalculator: otter.ExpiryWriting[K, V](life)})
}
