package registry

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/raygate/raygate/provider/internal/registry/image"
)

const (
	tagsPerPage = 1000
	// MaxTagPages is how many pages of tags one lookup reads.
	MaxTagPages = 3
)

// Tags is what a repository's list says of a missing tag.
type Tags struct {
	// Listed says that the caller may read the repository, so that it is not hidden behind a 404.
	Listed bool
	// Near are the existing tags closest to the missing one.
	Near []string
}

// Tags is the zero value if it cannot be learned by the end of ctx. The caller must not change the result.
func (c *Client) Tags(ctx context.Context, request Request) Tags {
	key := request.key()
	known, hit := c.tags.cached(key, request.Reuse)
	if !hit {
		known = c.tags.await(ctx, key, request.Reuse, func(ctx context.Context) answer[Tags] {
			found := c.open(request).nearTags(ctx)
			if ctx.Err() != nil {
				return answer[Tags]{err: timedOut(key.host)}
			}
			return answer[Tags]{value: found, failing: !found.Listed}
		})
	}
	return known.value
}

// HasTag says whether the request's tag is known to exist. It costs a HEAD, and is queued
// with the tag lookups, so a slow one cannot make the host's manifests unknown.
func (c *Client) HasTag(ctx context.Context, request Request) bool {
	key := request.key()
	key.identifier = "=" + key.identifier // Tags uses the same cache.
	known, hit := c.tags.cached(key, request.Reuse)
	if !hit {
		known = c.tags.await(ctx, key, request.Reuse, func(ctx context.Context) answer[Tags] {
			return answer[Tags]{value: Tags{Near: c.open(request).existing(ctx, []string{request.Image.Identifier()})}}
		})
	}
	return len(known.value.Near) > 0
}

func (s *session) nearTags(ctx context.Context) Tags {
	missing := s.Image.Identifier()
	tags, complete := s.listTags(ctx, missing)
	if s.Image.Digest != "" {
		return Tags{Listed: len(tags) > 0}
	}
	if !complete {
		unlisted := slices.DeleteFunc(image.LikelyTags(missing), func(tag string) bool { return slices.Contains(tags, tag) })
		tags = append(tags, s.existing(ctx, unlisted)...)
	}
	return Tags{Listed: len(tags) > 0, Near: image.NearTags(missing, tags)}
}

// listTags reads the first page. If there are more, it skips to where the missing tag would
// be: lists are sorted, and Ray's own has tens of thousands of nightly builds.
func (s *session) listTags(ctx context.Context, missing string) (tags []string, complete bool) {
	last, skipped := "", false
	for range MaxTagPages {
		query := url.Values{"n": {strconv.Itoa(tagsPerPage)}}
		if last != "" {
			query.Set("last", last)
		}
		got, err := s.do(ctx, http.MethodGet, "tags/list?"+query.Encode())
		if err == nil && got.status == http.StatusNotFound {
			return tags, true // No such repository.
		}
		var page struct {
			Tags []string `json:"tags"`
		}
		if err != nil || json.Unmarshal(got.body, &page) != nil {
			return tags, false
		}
		page.Tags = slices.DeleteFunc(page.Tags, func(tag string) bool { return !image.ValidTag(tag) })
		tags = append(tags, page.Tags...)
		if got.header.Get("Link") == "" || len(page.Tags) == 0 {
			return tags, !skipped
		}
		last = page.Tags[len(page.Tags)-1]
		// Four characters of a version are its minor release, as in "2.52".
		if stem := missing[:min(len(missing)-1, 4)]; stem > last {
			last, skipped = stem, true
		}
	}
	return tags, false
}

// existing returns those of tags that the registry has.
func (s *session) existing(ctx context.Context, tags []string) []string {
	method := http.MethodHead
	if s.hostHints().refusesHEAD {
		method = http.MethodGet
	}
	var found []string
	for _, tag := range tags {
		got, err := s.do(ctx, method, "manifests/"+tag)
		if err != nil || got.status != http.StatusOK && got.status != http.StatusNotFound {
			break
		}
		if got.status == http.StatusOK {
			found = append(found, tag)
		}
	}
	return found
}
