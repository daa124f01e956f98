package registry

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"github.com/containerd/platforms"
	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// maxPlatforms is above what Go itself can build for.
const maxPlatforms = 64

// content is what a manifest says about platforms: an index lists them, an image has them in its config.
type content struct {
	platforms []string
	config    string
}

type platform struct {
	OS           string `json:"os"`
	Architecture string `json:"architecture"`
}

// Platforms returns the sorted "os/architecture" pairs of a manifest that works, or nil if
// they cannot be learned by the end of ctx. The caller must not change the result.
func (c *Client) Platforms(ctx context.Context, request Request, manifest Manifest) []string {
	if manifest.content != nil && manifest.content.config == "" {
		return manifest.content.platforms
	}
	// No credential in the key: the caller has shown that it may read this digest.
	key := requestKey{host: request.Image.Host, path: request.Image.Path, identifier: manifest.Digest}
	known, hit := c.platforms.cached(key, request.Reuse)
	if !hit {
		known = c.platforms.await(ctx, key, request.Reuse, c.platformsFetcher(request, manifest))
	}
	return known.value
}

func (c *Client) platformsFetcher(request Request, manifest Manifest) fetcher[[]string] {
	return func(ctx context.Context) answer[[]string] {
		found, err := c.open(request).platforms(ctx, manifest)
		if err != nil {
			return answer[[]string]{err: classify(request.Image.Host, err)}
		}
		return answer[[]string]{value: found, immutable: true}
	}
}

func (s *session) platforms(ctx context.Context, manifest Manifest) ([]string, error) {
	parsed := manifest.content
	if parsed == nil {
		got, err := s.get(ctx, "manifests/"+manifest.Digest)
		if err != nil {
			return nil, err
		}
		if parsed, err = s.parseManifest(got.body); err != nil {
			return nil, err
		}
	}
	if parsed.config == "" {
		return parsed.platforms, nil
	}
	got, err := s.get(ctx, "blobs/"+parsed.config)
	if err != nil {
		return nil, err
	}
	var config platform
	if json.Unmarshal(got.body, &config) != nil {
		return nil, failure(ClassProtocol, "%s sent something that is not an image config", s.Image.Host)
	}
	return platformNames([]platform{config}), nil
}

func (s *session) parseManifest(body []byte) (*content, error) {
	var manifest struct {
		SchemaVersion int `json:"schemaVersion"`
		Manifests     []struct {
			Platform platform `json:"platform"`
		} `json:"manifests"`
		Config struct {
			Digest string `json:"digest"`
		} `json:"config"`
	}
	if json.Unmarshal(body, &manifest) != nil || manifest.SchemaVersion == 0 {
		return nil, failure(ClassProtocol, "%s sent something that is not a manifest", s.Image.Host)
	}
	if _, err := v1.NewHash(manifest.Config.Digest); err == nil {
		return &content{config: manifest.Config.Digest}, nil
	}
	var listed []platform
	for _, child := range manifest.Manifests {
		listed = append(listed, child.Platform)
	}
	return &content{platforms: platformNames(listed)}, nil
}

// platformNames is nil if an entry names no platform, since a runtime may then take it for any.
func platformNames(listed []platform) []string {
	var names []string
	for _, p := range listed {
		if p.OS == "unknown" && p.Architecture == "unknown" {
			continue // An attestation.
		}
		if !isWord(p.OS) || !isWord(p.Architecture) {
			return nil
		}
		normal := platforms.Normalize(platforms.Platform{OS: p.OS, Architecture: p.Architecture})
		names = append(names, normal.OS+"/"+normal.Architecture)
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > maxPlatforms {
		return nil
	}
	return slices.Clone(names)
}

// isWord keeps a registry's own text out of messages.
func isWord(text string) bool {
	const longest = 16
	return text != "" && len(text) <= longest && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
}

func digestOf(body []byte) string {
	sum := sha256.Sum256(body)
	return "sha256:" + hex.EncodeToString(sum[:])
}
