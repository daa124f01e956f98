//go:build components

package components

import (
	"fmt"
	"net"
	"os"
	"testing"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"golang.org/x/crypto/bcrypt"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/process"
	"github.com/raygate/raygate/test/registry"
	"github.com/raygate/raygate/test/tools"
)

const distributionConfig = `version: 0.1
storage: {filesystem: {rootdirectory: %q}, delete: {enabled: true}}
http: {addr: %q, tls: {certificate: %[3]s/tls.crt, key: %[3]s/tls.key}}
`

// site is three real registries behind the test proxy: open.test, bare.test, which stays empty, and locked.test, which wants a login.
type site struct {
	*registry.Server
	group *process.Group
	// digest is that of team/ray:good.
	digest string
}

func newGroup(t *testing.T) *process.Group {
	group, err := process.NewGroup()
	e2e.Must(t, err)
	t.Cleanup(func() { _ = group.Close() })
	return group
}

func startSite(t *testing.T) *site {
	s := &site{group: newGroup(t)}
	var err error
	s.Server, err = registry.Start(registry.New(nil), s.group.Dir)
	e2e.Must(t, err)
	t.Cleanup(s.Close)
	hash, err := bcrypt.GenerateFromPassword([]byte(registry.Password), bcrypt.MinCost)
	e2e.Must(t, err)
	s.serve(t, "open.test", "")
	s.serve(t, "bare.test", "")
	s.serve(t, "locked.test", fmt.Sprintf("auth: {htpasswd: {realm: test, path: %q}}", s.write(t, "htpasswd", registry.User+":"+string(hash))))
	s.fill(t)
	return s
}

func (s *site) write(t *testing.T, name, text string) string {
	e2e.Must(t, os.WriteFile(s.group.Path(name), []byte(text), 0o644))
	return s.group.Path(name)
}

func (s *site) serve(t *testing.T, host, auth string) {
	program, err := tools.Path(t.Context(), tools.Distribution)
	e2e.Must(t, err)
	address, err := process.FreeAddress()
	e2e.Must(t, err)
	pair, err := s.CA.Issue(host)
	e2e.Must(t, err)
	folder := s.group.Path(host + "-data")
	e2e.Must(t, pair.Write(folder))
	server, err := s.group.Start(host, program, []string{"serve", s.write(t, host+".yaml", fmt.Sprintf(distributionConfig, folder, address, folder)+auth)}, nil)
	e2e.Must(t, err)
	e2e.Must(t, server.Await(t.Context(), host, func() error {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			return err
		}
		return conn.Close()
	}))
	s.Forward(host, address)
}

// fill pushes a sound image, and to open.test also what clean-up jobs and Helm leave behind.
func (s *site) fill(t *testing.T) {
	options := []remote.Option{remote.WithTransport(s.Transport()), remote.WithAuth(&authn.Basic{Username: registry.User, Password: registry.Password})}
	reference := func(text string) name.Reference {
		ref, err := name.ParseReference(text)
		e2e.Must(t, err)
		return ref
	}
	digestOf := func(image v1.Image) string {
		digest, err := image.Digest()
		e2e.Must(t, err)
		return digest.String()
	}
	good, lostAMD, lostARM := newImage(t, "amd64"), newImage(t, "amd64"), newImage(t, "arm64")
	s.digest = digestOf(good)
	for text, content := range map[string]remote.Taggable{
		"open.test/team/ray:good":       good,
		"locked.test/team/ray:good":     good,
		"open.test/team/ray:index":      indexOf(t, good, newImage(t, "arm64")),
		"open.test/team/ray:lost-amd64": indexOf(t, lostAMD, newImage(t, "arm64")),
		"open.test/team/ray:lost-arm64": indexOf(t, good, lostARM),
		"open.test/team/ray:chart":      mutate.ConfigMediaType(mutate.MediaType(good, types.OCIManifestSchema1), "application/vnd.cncf.helm.config.v1+json"),
	} {
		e2e.Must(t, remote.Push(reference(text), content, options...))
	}
	for _, lost := range []v1.Image{lostAMD, lostARM} {
		e2e.Must(t, remote.Delete(reference("open.test/team/ray@"+digestOf(lost)), options...))
	}
}

func newImage(t *testing.T, architecture string) v1.Image {
	layer, err := random.Layer(64, types.DockerLayer)
	e2e.Must(t, err)
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: "linux", Architecture: architecture, RootFS: v1.RootFS{Type: "layers"}})
	e2e.Must(t, err)
	image, err = mutate.AppendLayers(image, layer)
	e2e.Must(t, err)
	return image
}

func indexOf(t *testing.T, images ...v1.Image) v1.ImageIndex {
	index := mutate.IndexMediaType(empty.Index, types.DockerManifestList)
	for _, image := range images {
		config, err := image.ConfigFile()
		e2e.Must(t, err)
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: config.Platform()}})
	}
	return index
}
