package main

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/raygate/raygate/deploy/helmchart"
)

const noChart = "none"

// destination is where the image and its chart go.
type destination struct {
	image name.Tag
	// chart is nil if none is wanted.
	chart *name.Repository
}

// parseDestination is strict, so that a name with no registry does not go to Docker Hub.
func parseDestination(image, chart string) (*destination, error) {
	tag, err := name.NewTag(image, name.StrictValidation)
	if err != nil {
		return nil, fmt.Errorf("%q is not REGISTRY/REPOSITORY:TAG: %w", image, err)
	}
	if chart == noChart {
		return &destination{image: tag}, nil
	}
	beside := path.Join(path.Dir(tag.Context().Name()), "charts", "raygate")
	repository, err := name.NewRepository(cmp.Or(strings.TrimPrefix(chart, "oci://"), beside), name.StrictValidation)
	if err != nil {
		return nil, fmt.Errorf("the chart's place %q is not REGISTRY/REPOSITORY: %w", chart, err)
	}
	return &destination{image: tag, chart: &repository}, nil
}

func (d destination) push(ctx context.Context, index v1.ImageIndex, digest v1.Hash) error {
	options := []remote.Option{remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain)}
	if err := remote.WriteIndex(d.image, index, options...); err != nil {
		return err
	}
	fmt.Printf("pushed %s@%s\n", d.image, digest)
	if d.chart == nil {
		return nil
	}
	release := helmchart.Release{Version: chartVersion(d.image.TagStr()), ImageRepository: d.image.Context().Name(), ImageTag: d.image.TagStr()}
	if err := release.Push(ctx, *d.chart, options...); err != nil {
		return fmt.Errorf("the image is pushed, but not the chart. Name another place with CHART=REGISTRY/REPOSITORY, or set CHART=%s: %w", noChart, err)
	}
	fmt.Printf("pushed the chart, which runs that image: oci://%s --version %s\n", d.chart, release.Version)
	return nil
}

// chartVersion is the image's tag if that is a semantic version. Any other tag becomes a pre-release, such as 0.0.0-tag-main.
func chartVersion(tag string) string {
	if semantic, err := version.ParseSemantic(tag); err == nil {
		return semantic.String()
	}
	return "0.0.0-tag-" + strings.NewReplacer(".", "-", "_", "-").Replace(tag)
}
