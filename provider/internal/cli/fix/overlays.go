package fix

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/raygate/raygate/provider/internal/cli/judge"
	"github.com/raygate/raygate/provider/internal/engine"
	"github.com/raygate/raygate/provider/internal/manifest"
)

// overlays ties the edits of files to the kustomizations that are made from them. A rendering cannot be edited, so its
// repair is made in its source, and an edit is kept only if it makes no rendering worse.
type overlays struct {
	judge *judge.Judge
	// renderings are those that use a file with repairs.
	renderings []*manifest.File

	// The lock also keeps down the number of renderers.
	sync.Mutex
	// refusals say why the source of a rendered object was left alone.
	refusals map[*manifest.Object]error
}

var (
	errNotInSource = errors.New("the base as it is written does not need this repair, or cannot take it, so make it in the overlay")
	errNotGiven    = errors.New("its source is not among the files to fix")
)

// newOverlays gives the source of each rendered object that has a repair the outcome that it has itself, in that rendering's environment.
// The rendering's own patch would carry one overlay's images and list positions into the base of all.
func newOverlays(ctx context.Context, j *judge.Judge, outcomes judge.Outcomes) *overlays {
	o := &overlays{judge: j, refusals: map[*manifest.Object]error{}}
	var repaired []*manifest.File
	for _, object := range j.Files.Objects() {
		if !outcomes[object].HasPatch() {
			continue
		}
		switch origin := object.Origin(); {
		case !object.Document.File.IsRendered():
			repaired = append(repaired, object.Document.File)
		case origin == nil || origin.Invalid || outcomes[origin].HasPatch():
		case !j.Files.IsGiven(origin.Document.File):
			o.refusals[origin] = errNotGiven
		default:
			if own, err := j.RepairOrigin(ctx, object); err == nil && len(own.Patch) > 0 {
				outcomes[origin], repaired = &judge.Outcome{Repaired: own}, append(repaired, origin.Document.File)
			}
		}
	}
	o.renderings = j.Files.RenderingsOf(slices.Compact(repaired))
	return o
}

// check says why an edit of one document must not be made, or gives nil.
func (o *overlays) check(ctx context.Context, document *manifest.Document, repaired string) error {
	file := document.File
	before := slices.DeleteFunc(slices.Clone(o.renderings), func(rendering *manifest.File) bool { return !rendering.Uses(file) })
	if len(before) == 0 {
		return nil
	}
	edited, err := file.WithText(file.Text[:document.Offset] + repaired + file.Text[document.Offset+len(document.Text):])
	if err != nil {
		return err
	}
	o.Lock()
	defer o.Unlock()
	// Only a file that is judged by itself gains from an edit that no rendering gains from.
	helps := len(file.Objects()) > 0
	for i, after := range o.judge.Files.RenderWith(before, []*manifest.File{edited}) {
		better, err := o.compare(ctx, before[i], after)
		if err != nil {
			return err
		}
		helps = helps || better
	}
	if !helps {
		return errNotInSource
	}
	return nil
}

// compare fails if a rendering has become worse, or if that cannot be known.
func (o *overlays) compare(ctx context.Context, before, after *manifest.File) (better bool, err error) {
	was, is := before.Objects(), after.Objects()
	switch {
	case before.HidesEdits():
		return false, fmt.Errorf("the kustomization in %s uses this file and cannot be rendered in full, so the edit may break it", before.Name)
	case len(was) != len(is):
		return false, fmt.Errorf("after the edit the kustomization in %s would not render", before.Name)
	}
	for i, object := range was {
		if !o.judge.Kinds.Has(object.GroupVersionKind()) || object.Invalid || reflect.DeepEqual(object.Object, is[i].Object) {
			continue
		}
		found, err := o.judge.Review(ctx, object)
		own, ownErr := o.judge.Repair(ctx, object)
		now, nowErr := o.judge.Review(ctx, is[i])
		left, leftErr := o.judge.Repair(ctx, is[i])
		if err := errors.Join(err, ownErr, nowErr, leftErr); err != nil {
			return false, err
		}
		// What the rendering's own repair would bring is no harm.
		harm := cmp.Or(newFinding(now, slices.Concat(found, own.Findings)), newFault(is[i], object), newImage(is[i], object, own.Patch))
		if harm != "" {
			return false, fmt.Errorf("the edit would give the kustomization in %s %s", before.Name, harm)
		}
		better = better || len(left.Notes) < len(own.Notes)
	}
	return better, nil
}

func newFinding(found, known []engine.Finding) string {
	for _, f := range found {
		if !slices.ContainsFunc(known, func(old engine.Finding) bool {
			return old.Code == f.Code && old.Field == f.Field && (old.Severity == f.Severity || old.Severity == engine.Error)
		}) {
			return fmt.Sprintf("the %s %s, at %s", f.Severity, f.Code, f.Field)
		}
	}
	return ""
}

func newFault(after, before *manifest.Object) string {
	known := before.Faults()
	for _, fault := range after.Faults() {
		if !slices.ContainsFunc(known, func(old manifest.Fault) bool { return old.Code == fault.Code }) {
			return fmt.Sprintf("%s, at %s", fault.Code, fault.Field)
		}
	}
	return ""
}

// newImage catches a copy of the base's image in a field that the overlay's patch does not reach, also where no registry is asked.
func newImage(after, before *manifest.Object, own []engine.Operation) string {
	known, _ := json.Marshal([]any{before.Object, own}) // Both came from JSON.
	for _, image := range imagesIn(after.Object) {
		if !strings.Contains(string(known), strconv.Quote(image)) {
			return "an image that it replaces"
		}
	}
	return ""
}

func imagesIn(value any) (images []string) {
	switch typed := value.(type) {
	case map[string]any:
		if image, is := typed["image"].(string); is {
			images = append(images, image)
		}
		for _, inner := range typed {
			images = append(images, imagesIn(inner)...)
		}
	case []any:
		for _, item := range typed {
			images = append(images, imagesIn(item)...)
		}
	}
	return images
}

func (o *overlays) noteRefusal(origin *manifest.Object, why error) {
	o.Lock()
	defer o.Unlock()
	o.refusals[origin] = why
}

// settle gives each rendering of the paths the outcomes that it has once the changes are made.
func (p *Plan) settle(ctx context.Context, renderings []*manifest.File) {
	var edited []*manifest.File
	for _, change := range p.Changes {
		if change.After != change.Before {
			edited = append(edited, change.After)
		}
	}
	touched := slices.DeleteFunc(slices.Clone(renderings), func(rendering *manifest.File) bool { return !slices.ContainsFunc(edited, rendering.Uses) })
	again := p.judge.Files.RenderWith(touched, edited)
	for _, rendering := range renderings {
		change, objects := Change{Before: rendering, After: rendering}, rendering.Objects()
		if i := slices.Index(touched, rendering); i >= 0 && len(again[i].Objects()) == len(objects) {
			change.After = again[i]
		}
		p.renderings = append(p.renderings, change)
		for i, after := range change.After.Objects() {
			outcome := p.outcomes[objects[i]]
			if outcome != nil && change.After != rendering {
				outcome.Repaired, outcome.Err = p.judge.Repair(ctx, after)
			}
			if outcome.HasPatch() {
				p.unrepair(ctx, after, outcome, cmp.Or(p.overlays.refusals[objects[i].Origin()], errNotInSource))
			}
		}
	}
}
