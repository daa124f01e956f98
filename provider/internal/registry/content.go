package registry

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/containerd/platforms"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/raygate/raygate/provider/internal/facts"
)

// maxPlatforms is above what Go itself can build for.
const maxPlatforms = 64

// Content is what lies behind a manifest that works. The zero value says nothing.
type Content struct {
	// Platforms are sorted "os/architecture" pairs.
	Platforms []string
	User      facts.ImageUser
	Defect    facts.Defect
	// Missing are the platforms whose images an index names and the registry lacks.
	Missing []string
}

type platform struct {
	OS           string `json:"os"`
	Architecture string `json:"architecture"`
}

// manifestBody is an index or an image's manifest.
type manifestBody struct {
	SchemaVersion int `json:"schemaVersion"`
	Manifests     []struct {
		Digest   string   `json:"digest"`
		Platform platform `json:"platform"`
	} `json:"manifests"`
	Config struct {
		MediaType types.MediaType `json:"mediaType"`
		Digest    string          `json:"digest"`
	} `json:"config"`
}

// Content follows a manifest as far as a node of the wanted platforms would before it downloads layers.
// It returns the zero value if that takes longer than ctx. The caller must not change the result.
func (c *Client) Content(ctx context.Context, request Request, manifest Manifest, wanted []string) Content {
	// A sound image is the same for every login that may read its digest. A refusal is not.
	shared := requestKey{host: request.Image.Host, path: request.Image.Path, identifier: manifest.Digest + strings.Join(wanted, ",")}
	if known, hit := c.contents.cached(shared, request.Reuse); hit && known.immutable {
		return known.value
	}
	own := request.key()
	own.identifier = shared.identifier
	known, hit := c.contents.cached(own, request.Reuse)
	if !hit {
		known = c.contents.await(ctx, own, request.Reuse, func(ctx context.Context) answer[Content] {
			found, err := c.open(request).content(ctx, manifest, wanted)
			if err != nil {
				return answer[Content]{value: found, err: classify(request.Image.Host, err)}
			}
			mendable := !slices.Contains([]facts.Defect{"", facts.DefectArtifact, facts.DefectSchema1}, found.Defect)
			return answer[Content]{value: found, failing: mendable, immutable: !mendable}
		})
	}
	if known.immutable {
		c.contents.cache.Set(shared, known)
	}
	return known.value
}

func (s *session) content(ctx context.Context, manifest Manifest, wanted []string) (Content, error) {
	body := manifest.body
	if body == nil {
		text, defect, err := s.download(ctx, "manifests/"+manifest.Digest)
		if defect == facts.DefectIncomplete {
			// A node may fetch by tag, and some registries serve it only so.
			return Content{}, badStatus(s.Image.Host, http.StatusNotFound)
		}
		if defect != "" || err != nil {
			return Content{Defect: defect}, err
		}
		body, err = s.parseManifest(text)
		if err != nil {
			return Content{}, err
		}
	}
	switch config := body.Config; {
	case body.SchemaVersion == 1:
		return Content{Defect: facts.DefectSchema1}, nil
	case !isDigest(config.Digest):
		return s.indexContent(ctx, body, wanted)
	case isArtifactConfig(config.MediaType):
		return Content{Defect: facts.DefectArtifact}, nil
	}
	text, defect, err := s.download(ctx, "blobs/"+body.Config.Digest)
	if defect != "" || err != nil {
		return Content{Defect: defect}, err
	}
	var config struct {
		platform
		Config struct{ User string } `json:"config"`
	}
	if json.Unmarshal(text, &config) != nil {
		return Content{}, failure(ClassProtocol, "%s sent something that is not an image config", s.Image.Host)
	}
	return Content{Platforms: platformNames([]platform{config.platform}), User: kindOfUser(config.Config.User)}, nil
}

func kindOfUser(userAndGroup string) facts.ImageUser {
	user, _, _ := strings.Cut(userAndGroup, ":")
	switch id, err := strconv.ParseInt(user, 10, 64); {
	case user == "", user == "root", err == nil && id == 0:
		return facts.UserRoot
	case err != nil:
		return facts.UserNamed
	}
	return facts.UserNumeric
}

// isArtifactConfig is false of the generic types that early registries gave an image's config.
func isArtifactConfig(mediaType types.MediaType) bool {
	return !slices.Contains([]types.MediaType{types.OCIConfigJSON, types.DockerConfigJSON, "", "application/json", "application/octet-stream"}, mediaType)
}

// indexContent asks for the image of each wanted platform. One with several entries is missing only if all are.
func (s *session) indexContent(ctx context.Context, index *manifestBody, wanted []string) (Content, error) {
	var listed []platform
	for _, child := range index.Manifests {
		listed = append(listed, child.Platform)
	}
	found := Content{Platforms: platformNames(listed)}
	var first string
	for _, name := range wanted {
		missing := false
		for _, child := range index.Manifests {
			if !isDigest(child.Digest) || !slices.Equal(platformNames([]platform{child.Platform}), []string{name}) {
				continue
			}
			var err error
			missing, err = s.lacks(ctx, "manifests/"+child.Digest)
			if err != nil {
				return found, err
			}
			if !missing {
				first = cmp.Or(first, child.Digest)
				break
			}
		}
		if missing {
			found.Defect, found.Missing = facts.DefectIncomplete, append(found.Missing, name)
		}
	}
	found.User = s.userOf(ctx, first)
	return found, nil
}

// userOf reads one image of an index, since all are built alike. It says nothing if that fails.
func (s *session) userOf(ctx context.Context, digest string) facts.ImageUser {
	if digest == "" {
		return ""
	}
	text, _, _ := s.download(ctx, "manifests/"+digest)
	body, err := s.parseManifest(text)
	if err != nil || !isDigest(body.Config.Digest) {
		return ""
	}
	image, _ := s.content(ctx, Manifest{body: body}, nil)
	return image.User
}

// lacks confirms HEAD's 404 with GET.
func (s *session) lacks(ctx context.Context, path string) (bool, error) {
	for _, method := range []string{http.MethodHead, http.MethodGet} {
		if got, err := s.do(ctx, method, path); err != nil || got.status != http.StatusNotFound {
			return false, err
		}
	}
	return true, nil
}

// download returns a body, or the defect that the registry's answer shows.
func (s *session) download(ctx context.Context, path string) ([]byte, facts.Defect, error) {
	switch got, err := s.do(ctx, http.MethodGet, path); {
	case isUnchallenged(err), errors.Is(err, errLoginRefused), err == nil && isRefusal(got.status):
		return nil, facts.DefectRefused, nil
	case err != nil:
		return nil, "", err
	case got.status == http.StatusPreconditionFailed:
		return nil, facts.DefectPolicy, nil
	case got.status == http.StatusNotFound:
		return nil, facts.DefectIncomplete, nil
	case got.status != http.StatusOK:
		return nil, "", badStatus(s.Image.Host, got.status)
	default:
		return got.body, "", nil
	}
}

func (s *session) parseManifest(text []byte) (*manifestBody, error) {
	var body manifestBody
	if json.Unmarshal(text, &body) != nil || body.SchemaVersion == 0 {
		return nil, failure(ClassProtocol, "%s sent something that is not a manifest", s.Image.Host)
	}
	// The body is cached, so an index that is longer than any real one is not kept.
	if len(body.Manifests) > 4*maxPlatforms {
		body.Manifests = nil
	}
	return &body, nil
}

func isDigest(text string) bool {
	_, err := v1.NewHash(text)
	return err == nil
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
	names = slices.Compact(names)
	if len(names) > maxPlatforms {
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
