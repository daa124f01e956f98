package clusterinfo

import (
	"cmp"
	"context"
	"hash/fnv"

	"github.com/distribution/reference"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
)

// A kubelet lists at most so many images by default, and so many names of each.
const (
	maxListedImages = 50
	maxListedNames  = 5
)

// Nodes sums up the cluster's nodes.
type Nodes struct {
	// Platforms ("linux/amd64") and Runtimes ("cri-o://1.34.1") are sorted and distinct.
	Platforms []string
	Runtimes  []string
	// Verify says that some kubelet has KubeletEnsureSecretPulledImages on by default.
	Verify bool
	// whole says that no kubelet has cut its list of images short. cutNames are the repositories of the images whose names one has.
	whole    bool
	cutNames sets.Set[string]
	// images holds hashes, as a large cluster lists many long names. A collision makes Holds true, never false.
	images sets.Set[uint64]
}

// Holds says whether some node lists the image, written as in a pod.
func (n Nodes) Holds(image string) bool {
	if len(n.images) == 0 {
		return false
	}
	return n.images.Has(hashOf(normalised(image)))
}

// Lack says that no node holds the image, as far as their lists can show that.
func (n Nodes) Lack(image string) bool {
	return n.whole && !n.Holds(image) && !n.cutNames.Has(repositoryOf(image))
}

// CachedNodes returns the summary of the nodes. It is empty if they could not be listed.
func CachedNodes(ctx context.Context, snap *snapshot.Snapshot) (Nodes, error) {
	return snapshot.ClusterFact(ctx, snap, "nodes", ReadNodes)
}

// ReadNodes lists the nodes. With an error it returns none, as a partial list would understate the platforms.
func ReadNodes(ctx context.Context, state cluster.State) (Nodes, error) {
	platforms, runtimes := sets.New[string](), sets.New[string]()
	images, seen := sets.New[uint64](), sets.New[uint64]()
	verify, cutShort, cutNames := false, false, sets.New[string]()
	err := cluster.Each(ctx, state, func(node *corev1.Node) {
		info := node.Status.NodeInfo
		if arch := cmp.Or(node.Labels[corev1.LabelArchStable], info.Architecture); arch != "" {
			platforms.Insert(cmp.Or(node.Labels[corev1.LabelOSStable], info.OperatingSystem, "linux") + "/" + arch)
		}
		if kubelet, err := version.ParseGeneric(info.KubeletVersion); err == nil && kubelet.AtLeast(version.MajorMinor(1, 35)) {
			verify = true
		}
		if info.ContainerRuntimeVersion != "" {
			runtimes.Insert(info.ContainerRuntimeVersion)
		}
		cutShort = cutShort || len(node.Status.Images) == 0 || len(node.Status.Images) >= maxListedImages
		for _, listed := range node.Status.Images {
			for _, name := range listed.Names {
				if len(listed.Names) >= maxListedNames {
					cutNames.Insert(repositoryOf(name))
				}
				// Parsing is the costly part, and nodes mostly hold the same images.
				if hash := hashOf(name); !seen.Has(hash) {
					seen.Insert(hash)
					images.Insert(hashOf(normalised(name)))
				}
			}
		}
	})
	if cluster.IgnorePartial(err) != nil {
		return Nodes{}, err
	}
	return Nodes{
		Platforms: sets.List(platforms), Runtimes: sets.List(runtimes), Verify: verify,
		whole: err == nil && !cutShort && len(images) > 0, cutNames: cutNames, images: images,
	}, nil
}

// normalised gives the name that a runtime stores an image under: a digest wins over a tag.
func normalised(image string) string {
	named, err := reference.ParseDockerRef(image)
	if err != nil {
		return image
	}
	return named.String()
}

func repositoryOf(image string) string {
	named, err := reference.ParseNormalizedNamed(image)
	if err != nil {
		return image
	}
	return named.Name()
}

func hashOf(text string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text))
	return hash.Sum64()
}
