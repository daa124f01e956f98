// Package image reads image references as the kubelet does.
package image

import (
	_ "crypto/sha256" // The parser accepts only digests whose algorithm is linked in.
	_ "crypto/sha512"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/distribution/reference"

	"github.com/raygate/raygate/provider/internal/redact"
)

// DockerHub is the host of a name that gives none.
const DockerHub = "docker.io"

// Reference is a valid image reference.
type Reference struct {
	// Host and Path are normalised: "docker.io" and "library/ray" for "ray".
	Host string
	Path string
	// Tag and Digest are as written, and empty if they were not.
	Tag    string
	Digest string
	// ShortName is the name as written, without tag or digest, if it gives no host.
	ShortName string
}

// Parse reads text. Its error is a clause that says what is wrong, without repeating text.
func Parse(text string) (Reference, error) {
	named, err := reference.ParseNormalizedNamed(text)
	if err != nil {
		return Reference{}, explain(text, err)
	}
	ref := Reference{Host: reference.Domain(named), Path: reference.Path(named)}
	name := text
	if digested, ok := named.(reference.Digested); ok {
		ref.Digest = digested.Digest().String()
		name = strings.TrimSuffix(name, "@"+ref.Digest)
	}
	if tagged, ok := named.(reference.Tagged); ok {
		ref.Tag = tagged.Tag()
		name = strings.TrimSuffix(name, ":"+ref.Tag)
	}
	if ref.Host == DockerHub && !strings.HasPrefix(name, "docker.io/") && !strings.HasPrefix(name, "index.docker.io/") {
		ref.ShortName = name
	}
	return ref, nil
}

// explain replaces the parser's "invalid reference format" with the mistake that caused it.
func explain(text string, err error) error {
	switch {
	case text == "":
		return errors.New("the image is empty")
	case strings.Contains(redact.Name(text), redact.Hidden+"@"):
		return errors.New("it holds a login, which belongs in a pull secret")
	case strings.TrimSpace(text) != text:
		return errors.New("it has leading or trailing whitespace")
	case strings.ContainsFunc(text, unicode.IsSpace):
		return errors.New("it contains whitespace")
	case strings.Contains(text, "://"):
		return errors.New("it starts with a URL scheme")
	case strings.ContainsAny(text, "${}<>"):
		return errors.New("it contains a placeholder that was not filled in")
	case strings.HasSuffix(text, ":"):
		return errors.New("its tag is empty")
	case strings.Contains(err.Error(), "must be lowercase"):
		return errors.New("its repository name must be lowercase")
	case strings.Contains(err.Error(), "64-byte hexadecimal"):
		return errors.New("it is an image ID, not a name")
	case errors.Is(err, reference.ErrNameTooLong):
		return fmt.Errorf("its repository name is longer than %d characters", reference.RepositoryNameTotalLengthMax)
	}
	if name, _, found := strings.Cut(text, "@"); found {
		if _, err := reference.ParseNormalizedNamed(name); err == nil {
			return errors.New(`its digest must be "sha256:" and 64 lowercase hex digits`)
		}
	}
	if colon := strings.LastIndex(text, ":"); colon > strings.LastIndex(text, "/") {
		if ref, err := reference.ParseNormalizedNamed(text[:colon]); err == nil && reference.IsNameOnly(ref) {
			return errors.New(`its tag must be at most 128 letters, digits, "_", "." and "-", and not start with "." or "-"`)
		}
	}
	return errors.New("it is not of the form [host/]repository[:tag][@digest]")
}

// Repository is the normalised name, which pull secrets are matched against.
func (r Reference) Repository() string { return r.Host + "/" + r.Path }

// Short says whether the reference was written without a host.
func (r Reference) Short() bool { return r.ShortName != "" }

// Identifier is what a node asks the registry for: the digest, else the tag, else "latest".
func (r Reference) Identifier() string {
	switch {
	case r.Digest != "":
		return r.Digest
	case r.Tag != "":
		return r.Tag
	}
	return "latest"
}

// String is the normalised form of what a node pulls. A digest hides the tag.
func (r Reference) String() string {
	if r.Digest != "" {
		return r.Repository() + "@" + r.Digest
	}
	return r.Repository() + ":" + r.Identifier()
}

// WithTag returns another tag of the same repository.
func (r Reference) WithTag(tag string) Reference {
	r.Tag, r.Digest = tag, ""
	return r
}

// In returns the same tag or digest in another repository, which must name its host.
func (r Reference) In(repository string) (Reference, error) {
	other, err := Parse(repository)
	if err != nil {
		return Reference{}, err
	}
	if other.Short() || other.Tag != "" || other.Digest != "" {
		return Reference{}, errors.New("it is not of the form host/repository")
	}
	other.Tag, other.Digest = r.Tag, r.Digest
	return other, nil
}
