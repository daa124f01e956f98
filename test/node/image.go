//go:build linux

package node

import (
	"archive/tar"
	"bytes"
	"crypto/rand"
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/registry"
)

// PreloadedImage is on the node and in no registry.
const PreloadedImage = "preloaded.test/ray:2.52.0"

const (
	busybox = "/bin/busybox"
	// startedLine in a container's log proves that the image's program really ran.
	startedLine = "stand-in started"
	stayScript  = "#!/bin/sh\ntrap 'exit 0' TERM\necho " + startedLine + "\nsleep 9000 &\nwait\n"
	// bashScript stays up for Ray's long-running commands, and succeeds at once for its waits.
	bashScript = "#!/bin/sh\ncase \"$*\" in *'ray start'*|*'ray job'*|*kuberay-autoscaler*) exec /bin/stay;; esac\n"
	// elfMachine is the offset of the byte that names a binary's processor.
	elfMachine = 18
)

// standIn is what every image holds in Ray's place. A foreign one cannot run on this node.
func standIn(t *testing.T, padding int) registry.Content {
	native, err := os.ReadFile(busybox)
	e2e.Must(t, err)
	return func(arch string) ([]byte, v1.Config) {
		program := bytes.Clone(native)
		if arch != "amd64" {
			program[elfMachine] = byte(elf.EM_AARCH64)
		}
		noise := make([]byte, padding)
		_, _ = rand.Read(noise) // never fails
		var layer bytes.Buffer
		archive := tar.NewWriter(&layer)
		for _, file := range []struct {
			name    string
			content []byte
		}{{"bin/busybox", program}, {"bin/bash", []byte(bashScript)}, {"bin/stay", []byte(stayScript)}, {"padding", noise}} {
			e2e.Must(t, archive.WriteHeader(&tar.Header{Name: file.name, Mode: 0o755, Size: int64(len(file.content))}))
			_, err := archive.Write(file.content)
			e2e.Must(t, err)
		}
		for _, link := range []string{"bin/sh", "bin/sleep"} {
			e2e.Must(t, archive.WriteHeader(&tar.Header{Name: link, Typeflag: tar.TypeSymlink, Linkname: "busybox"}))
		}
		e2e.Must(t, archive.Close())
		return layer.Bytes(), v1.Config{Entrypoint: []string{"/bin/stay"}, Env: []string{"PATH=/bin"}}
	}
}

// preload puts one image on the node under the names that the cases expect there. It is
// padded to be the largest, and the node lists only its largest image, so that what one
// case has pulled never changes raygate's verdict on another.
func (c *Cluster) preload(t *testing.T) {
	layer, config := standIn(t, 4<<20)("amd64")
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: "linux", Architecture: "amd64", Config: config, RootFS: v1.RootFS{Type: "layers"}})
	e2e.Must(t, err)
	image, err = mutate.AppendLayers(image, static.NewLayer(layer, types.DockerUncompressedLayer))
	e2e.Must(t, err)
	c.ImportImage(t, image, PreloadedImage,
		"public.test/open/ray:held", "private.test/team/ray:held", "docker.io/library/ray:held", "public.test/open/tools:latest")
}

// ImportImage puts an image on the node under the given tags.
func (c *Cluster) ImportImage(t *testing.T, image v1.Image, tags ...string) {
	t.Helper()
	images := map[name.Tag]v1.Image{}
	for _, text := range tags {
		tag, err := name.NewTag(text)
		e2e.Must(t, err)
		images[tag] = image
	}
	path := filepath.Join(t.TempDir(), "image.tar")
	e2e.Must(t, tarball.MultiWriteToFile(path, images))
	c.ImportArchive(t, path)
}

// ImportArchive puts the images of a Docker or OCI archive on the node.
func (c *Cluster) ImportArchive(t *testing.T, path string) {
	t.Helper()
	run(t, exec.CommandContext(t.Context(), "ctr", "--namespace", "k8s.io", "images", "import", path))
}
