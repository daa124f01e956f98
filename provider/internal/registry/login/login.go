// Package login finds raygate's own credentials for a registry. They prove that an image
// exists, and never that a pod may pull it.
package login

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/raygate/raygate/provider/internal/background"
	"github.com/raygate/raygate/provider/internal/cache"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/registry/image"
	"github.com/raygate/raygate/provider/internal/registry/keyring"
)

// Limits on the programs that give credentials.
const (
	RunTimeout     = 15 * time.Second
	MaxRunning     = 4
	MaxOutputBytes = 1 << 20

	maxCached = 1024
	// retryAfter is how long a program that failed is not run again.
	retryAfter = 10 * time.Second
)

// Credential is one of raygate's own.
type Credential struct {
	Login keyring.Credential
	// IdentityToken says that the password is an OAuth refresh token.
	IdentityToken bool
}

// Logins is safe for concurrent use.
type Logins struct {
	plugins []plugin
	docker  *docker
	// failed is called each time a program fails.
	failed func()
	// maxWait is how long after its start a program is waited for.
	maxWait time.Duration

	// cache has no loader, because the program's own output says under which key it is cached.
	cache *cache.Cache[string, result]
	runs  singleflight.Group
	slots chan struct{}
	ctx   context.Context
	stop  context.CancelFunc
	// started maps the key of each run under way to when it began.
	started sync.Map
	// running is read-locked by each run, so that Close can wait for them all.
	running sync.RWMutex
}

// result is the credentials that a program or a file gave.
type result struct {
	secret        keyring.Secret
	identityToken bool
	// key and ttl say how it is cached.
	key string
	ttl time.Duration
}

// New reads the files that cfg names. It runs nothing until it is asked.
func New(cfg config.Config, failed func()) (*Logins, error) {
	plugins, err := loadPlugins(cfg.Login)
	if err != nil {
		return nil, err
	}
	l := &Logins{plugins: plugins, failed: failed, maxWait: cfg.Deadline.Duration, slots: make(chan struct{}, MaxRunning)}
	if cfg.Login.Docker {
		l.docker, err = loadDocker()
		if err != nil {
			return nil, err
		}
	}
	l.ctx, l.stop = context.WithCancel(context.Background())
	l.cache = cache.New(cache.Options[string, result]{Capacity: maxCached, TTL: func(_ string, r result) time.Duration { return r.ttl }})
	return l, nil
}

// Close ends the programs that still run.
func (l *Logins) Close() {
	l.stop()
	l.running.Lock()
	defer l.running.Unlock()
	l.cache.Close()
}

// For returns the credentials for an image that can be had before ctx ends.
func (l *Logins) For(ctx context.Context, ref image.Reference) []Credential {
	var results []result
	for _, p := range l.plugins {
		if p.matches(ref) {
			results = append(results, l.cachedOrRun(ctx, p.cacheKeys(ref), func(ctx context.Context) (result, error) { return p.run(ctx, ref) }))
		}
	}
	if l.docker != nil {
		results = append(results, l.docker.stored()...)
		if helper := l.docker.helper(ref.Host); helper != "" {
			key := "docker " + ref.Host
			results = append(results, l.cachedOrRun(ctx, []string{key}, func(ctx context.Context) (result, error) { return runHelper(ctx, helper, ref.Host, key) }))
		}
	}
	var credentials []Credential
	for _, r := range results {
		for _, match := range keyring.Lookup(ref.Repository(), r.secret) {
			if !match.Credential.Anonymous() {
				credentials = append(credentials, Credential{match.Credential, r.identityToken})
			}
		}
	}
	return credentials
}

// cachedOrRun returns the result cached under any of keys, most specific first, or runs the program.
// A program that outlasts ctx goes on, for the next caller.
func (l *Logins) cachedOrRun(ctx context.Context, keys []string, run func(context.Context) (result, error)) result {
	for _, key := range keys {
		if cached, ok := l.cache.Get(key); ok {
			return cached
		}
	}
	done := l.runs.DoChan(keys[0], func() (any, error) {
		var found result
		err := background.Try(func() { found = l.runOnce(keys[0], run) })
		return found, err
	})
	wait := l.maxWait
	if since, ok := l.started.Load(keys[0]); ok {
		wait -= time.Since(since.(time.Time))
	}
	select {
	case run := <-done:
		return run.Val.(result)
	case <-time.After(wait):
	case <-ctx.Done():
	}
	return result{}
}

func (l *Logins) runOnce(key string, run func(context.Context) (result, error)) result {
	l.running.RLock()
	defer l.running.RUnlock()
	l.started.Store(key, time.Now())
	defer l.started.Delete(key)
	ctx, cancel := context.WithTimeout(l.ctx, RunTimeout)
	defer cancel()
	select {
	case l.slots <- struct{}{}:
		defer func() { <-l.slots }()
	case <-ctx.Done():
		return result{}
	}
	given, err := run(ctx)
	if err != nil {
		l.failed()
		given = result{key: key, ttl: retryAfter}
	}
	if given.ttl > 0 {
		l.cache.Set(given.key, given)
	}
	return given
}

// execute returns a program's output, even if it fails. What it writes to stderr is dropped, as it may quote a credential.
func execute(ctx context.Context, path string, args, env []string, input []byte) ([]byte, error) {
	var output boundedBuffer
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.WaitDelay = slices.Concat(os.Environ(), env), bytes.NewReader(input), &output, time.Second
	err := cmd.Run()
	return output.data, err
}

type boundedBuffer struct{ data []byte }

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if len(b.data)+len(p) > MaxOutputBytes {
		return 0, errors.New("too much output")
	}
	b.data = append(b.data, p...)
	return len(p), nil
}
