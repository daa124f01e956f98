// Package cache is a bounded cache whose entries expire.
package cache

import "time"

// Options configure a Cache.
type Options[K comparable, V any] struct {
	// Capacity bounds the sum of the entries' weights.
	Capacity int
	// Weight gives an entry's weight. Without it, each weighs 1.
	Weight func(V) int
	// TTL says how long an entry lasts after it is set. Without it, entries do not expire.
	TTL func(K, V) time.Duration
}

// Cache is safe for concurrent use.
type Cache[K comparable, V any] struct {
	options Options[K, V]
	store   store
}

// New returns a Cache that must be closed.
func New[K comparable, V any](options Options[K, V]) *Cache[K, V] {
	return &Cache[K, V]{options: options, store: newStore(options.Capacity)}
}

// NewExpiring returns a Cache of at most size entries that each last for ttl. It must be closed.
func NewExpiring[K comparable, V any](size int, ttl time.Duration) *Cache[K, V] {
	return New(Options[K, V]{Capacity: size, TTL: func(K, V) time.Duration { return ttl }})
}

// Get returns the key's value, if it has one that has not expired.
func (c *Cache[K, V]) Get(key K) (V, bool) {
	found, ok := c.store.get(key)
	value, _ := found.value.(V)
	return value, ok
}

// GetOrLoad returns the key's value, and calls load if there is none. Callers that ask
// for the key meanwhile wait for that call, and share its result.
func (c *Cache[K, V]) GetOrLoad(key K, load func() V) V {
	value, _ := c.store.getOrLoad(key, func() entry { return c.entry(key, load()) }).value.(V)
	return value
}

// Set gives the key a value.
func (c *Cache[K, V]) Set(key K, value V) { c.store.set(key, c.entry(key, value)) }

// Delete drops the key's value.
func (c *Cache[K, V]) Delete(key K) { c.store.delete(key) }

// Close ends the goroutine that frees expired entries.
func (c *Cache[K, V]) Close() { c.store.close() }

func (c *Cache[K, V]) entry(key K, value V) entry {
	e := entry{value: value, weight: 1, ttl: forever}
	if c.options.Weight != nil {
		e.weight = c.options.Weight(value)
	}
	if c.options.TTL != nil {
		e.ttl = c.options.TTL(key, value)
	}
	return e
}
