package lookup

import (
	"context"
	"fmt"

	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/rehearsal"
)

// row defines a lookup whose answer is an A.
type row[A any] struct {
	// needs are the fields that its keys must have, besides the namespace.
	needs []keyField
	// find answers a key, and must return when ctx ends.
	find func(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) A
	// unknown is the answer when find is late or panics. detail says which.
	unknown func(key facts.Key, detail string) A
	// late, if set, takes unknown's place when find is late.
	late func(key facts.Key, detail string) A
	// outcome is the answer's label in metrics, from a small fixed set.
	outcome func(A) string
	// recheck, if set, picks the answers that must not rest on cluster-wide facts from before
	// the request. Rego cannot ask twice, so this choice is made here.
	recheck func(A) bool
	// followUp says that its keys come in a later call, once the first call's answers are known.
	followUp bool
}

// keyField is a field of a key, under its name in JSON.
type keyField struct {
	name  string
	value func(facts.Key) string
}

// answer is an answer of any lookup, with its labels in metrics.
type answer struct {
	value   any
	lookup  facts.Lookup
	outcome string
}

// anyRow is a row of any type of answer.
type anyRow interface {
	validate(key facts.Key) error
	answer(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) answer
	answerUnknown(key facts.Key, detail string) answer
	answerLate(key facts.Key) answer
	isFollowUp() bool
}

func (r row[A]) isFollowUp() bool { return r.followUp }

func (r row[A]) validate(key facts.Key) error {
	for _, field := range r.needs {
		if field.value(key) == "" {
			return fmt.Errorf("lookup %q needs %q", key.Lookup, field.name)
		}
	}
	if key.Namespace == "" {
		return fmt.Errorf(`lookup %q needs "namespace"`, key.Lookup)
	}
	return nil
}

func (r row[A]) answer(ctx context.Context, snap *snapshot.Snapshot, key facts.Key) answer {
	value := r.find(ctx, snap, key)
	if r.recheck != nil && r.recheck(value) && snap.Recheck(ctx) {
		value = r.find(ctx, snap, key)
	}
	return answer{value, key.Lookup, r.outcome(value)}
}

func (r row[A]) answerUnknown(key facts.Key, detail string) answer {
	value := r.unknown(key, detail)
	return answer{value, key.Lookup, r.outcome(value)}
}

func (r row[A]) answerLate(key facts.Key) answer {
	if r.late != nil {
		r.unknown = r.late
	}
	return r.answerUnknown(key, "the lookup did not finish in time")
}

type table map[facts.Lookup]anyRow

// ParseKey reads a key, and checks that it names a lookup and holds what that needs.
func ParseKey(text string) (facts.Key, error) {
	return newTable(nil, rehearsal.Options{}).parseKey(text)
}

func (t table) parseKey(text string) (facts.Key, error) {
	key, err := facts.DecodeKey(text)
	if err != nil {
		return key, err
	}
	row, ok := t[key.Lookup]
	if !ok {
		return key, fmt.Errorf("unknown lookup %q", key.Lookup)
	}
	return key, row.validate(key)
}
