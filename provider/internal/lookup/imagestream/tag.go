package imagestream

import (
	"slices"
	"strings"
	"unicode"

	imagev1 "github.com/openshift/api/image/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/registry/image"
)

// maxImportError keeps answers small, as Gatekeeper's cache has no bound.
const maxImportError = 200

// describeTag fills in what the stream holds for answer.Tag.
func describeTag(stream *imagev1.ImageStream, answer *facts.ImageStream) {
	if strings.Contains(answer.Tag, ":") {
		describeDigest(stream, answer)
		return
	}
	items := statusTag(stream, answer.Tag).Items
	if len(items) == 0 {
		answer.TagState, answer.ImportError = emptyTagState(stream, answer.Tag, true)
		if answer.TagState == facts.TagMissing {
			answer.NearTags = image.NearTags(answer.Tag, tagsWithImages(stream))
		}
		return
	}
	current := items[0]
	answer.TagState, answer.Digest, answer.PullSpec = facts.TagPresent, current.Image, current.DockerImageReference
	repository := stream.Status.DockerImageRepository
	switch spec := specTag(stream, answer.Tag); {
	case current.Image == "" && answer.Internal:
		answer.TagState = facts.TagNotServed
	case spec != nil && spec.ReferencePolicy.Type == imagev1.LocalTagReferencePolicy && repository != "" && current.Image != "":
		answer.PullSpec = repository + "@" + current.Image
	}
}

func describeDigest(stream *imagev1.ImageStream, answer *facts.ImageStream) {
	answer.TagState = facts.TagMissing
	for _, tag := range stream.Status.Tags {
		for _, item := range tag.Items {
			answer.TagState = facts.TagUnlisted
			if item.Image != answer.Tag {
				continue
			}
			answer.TagState, answer.Digest, answer.PullSpec = facts.TagPresent, item.Image, item.DockerImageReference
			if repository := stream.Status.DockerImageRepository; repository != "" {
				answer.PullSpec = repository + "@" + item.Image
			}
			return
		}
	}
	// An import under way may bring it.
	if answer.TagState == facts.TagMissing && slices.ContainsFunc(stream.Spec.Tags, func(tag imagev1.TagReference) bool {
		state, _ := emptyTagState(stream, tag.Name, false)
		return state == facts.TagPending
	}) {
		answer.TagState = facts.TagPending
	}
}

// emptyTagState says why a tag has no image.
func emptyTagState(stream *imagev1.ImageStream, tag string, followAlias bool) (state facts.TagState, importError string) {
	spec := specTag(stream, tag)
	for _, condition := range statusTag(stream, tag).Conditions {
		retried := spec != nil && spec.Generation != nil && *spec.Generation > condition.Generation
		if condition.Type == imagev1.ImportSuccess && condition.Status == corev1.ConditionFalse && !retried {
			return facts.TagImportFailed, oneLine(condition.Message)
		}
	}
	switch {
	case spec == nil && stream.Spec.DockerImageRepository != "" && len(stream.Status.Tags) == 0:
		return facts.TagPending, "" // The whole repository is about to be imported.
	case spec == nil || spec.From == nil:
		return facts.TagMissing, ""
	case spec.From.Kind != "ImageStreamTag":
		return facts.TagPending, ""
	}

	// The server fills in an alias as soon as its target has an image.
	name, target, qualified := strings.Cut(spec.From.Name, ":")
	if !qualified {
		name, target = stream.Name, name
	}
	elsewhere := name != stream.Name || spec.From.Namespace != "" && spec.From.Namespace != stream.Namespace
	switch {
	case elsewhere && stream.UID == "", !elsewhere && len(statusTag(stream, target).Items) > 0:
		return facts.TagPending, ""
	case !elsewhere && followAlias:
		return emptyTagState(stream, target, false)
	}
	return facts.TagMissing, ""
}

func specTag(stream *imagev1.ImageStream, name string) *imagev1.TagReference {
	if i := slices.IndexFunc(stream.Spec.Tags, func(tag imagev1.TagReference) bool { return tag.Name == name }); i >= 0 {
		return &stream.Spec.Tags[i]
	}
	return nil
}

func statusTag(stream *imagev1.ImageStream, name string) imagev1.NamedTagEventList {
	if i := slices.IndexFunc(stream.Status.Tags, func(tag imagev1.NamedTagEventList) bool { return tag.Tag == name }); i >= 0 {
		return stream.Status.Tags[i]
	}
	return imagev1.NamedTagEventList{}
}

func tagsWithImages(stream *imagev1.ImageStream) []string {
	var tags []string
	for _, tag := range stream.Status.Tags {
		if len(tag.Items) > 0 {
			tags = append(tags, tag.Tag)
		}
	}
	return tags
}

func oneLine(message string) string {
	words := strings.FieldsFunc(message, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
	line := strings.Join(words, " ")
	if len(line) <= maxImportError {
		return line
	}
	return strings.ToValidUTF8(line[:maxImportError], "") + "..."
}
