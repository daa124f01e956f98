package rehearsal

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/cluster/snapshot"
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/pullsecret"
	"github.com/raygate/raygate/provider/internal/lookup/rehearsal/fence"
	"github.com/raygate/raygate/provider/internal/lookup/rehearsal/kuberay"
)

// maxOthers is limits.others of the policies, which a test holds it to.
const maxOthers = 16

// finalPod is what decides about an admitted pod's pulls.
type finalPod struct {
	account    string
	secrets    []string
	containers []container
	// tolerations leave out those for Kubernetes' own taints, since every pod is given some.
	tolerations []corev1.Toleration
}

type container struct {
	name, image, policy string
	checksUser          bool
}

// pulledAlways matches the names for which the default policy is Always. A test holds it to pods.pull_policy of the policies.
var pulledAlways = regexp.MustCompile(`:latest(@|$)|^(.*/)?[^/:@]*$`)

func accountOf(spec *corev1.PodSpec) string {
	return cmp.Or(spec.ServiceAccountName, spec.DeprecatedServiceAccount, standInAccount)
}

func finalOf(spec *corev1.PodSpec) *finalPod {
	final := &finalPod{account: accountOf(spec), secrets: pullsecret.Names(spec.ImagePullSecrets)}
	add := func(name, image string, policy corev1.PullPolicy, checksUser bool) {
		if policy == "" && pulledAlways.MatchString(image) {
			policy = corev1.PullAlways
		}
		final.containers = append(final.containers, container{name, image, string(cmp.Or(policy, corev1.PullIfNotPresent)), checksUser})
	}
	shared := ptr.Deref(spec.SecurityContext, corev1.PodSecurityContext{})
	for _, c := range slices.Concat(spec.Containers, spec.InitContainers) {
		own := ptr.Deref(c.SecurityContext, corev1.SecurityContext{})
		add(c.Name, c.Image, c.ImagePullPolicy, ptr.Deref(cmp.Or(own.RunAsNonRoot, shared.RunAsNonRoot), false) && cmp.Or(own.RunAsUser, shared.RunAsUser) == nil)
	}
	for _, volume := range spec.Volumes {
		if volume.Image != nil {
			add("volume/"+volume.Name, volume.Image.Reference, volume.Image.PullPolicy, false)
		}
	}
	for _, t := range spec.Tolerations {
		if !strings.HasPrefix(t.Key, "node.kubernetes.io/") {
			final.tolerations = append(final.tolerations, corev1.Toleration{Key: t.Key, Operator: t.Operator, Effect: t.Effect, Value: t.Value})
		}
	}
	return final
}

// entryStart is the space before an entry of the fence's message. An image or a secret's name may hold spaces too.
var entryStart = regexp.MustCompile(`\s+(account|secret|container),`)

// tolerationEntry has a key, an operator, an effect and a value, none of which can hold a space or a comma.
var tolerationEntry = regexp.MustCompile(` toleration,(\S*),(\S*),(\S*),(\S*)`)

// parseFinal reads the same from the fence's message, which deploy/chart/templates/rehearsal.yaml words.
// It is nil for a Job, and where the API server found the message too long and gave the plain one.
func parseFinal(message string) *finalPod {
	before, listed, _ := strings.Cut(message, fence.Mark)
	final := &finalPod{}
	for _, parts := range tolerationEntry.FindAllStringSubmatch(before, -1) {
		final.tolerations = append(final.tolerations, corev1.Toleration{
			Key: parts[1], Operator: corev1.TolerationOperator(parts[2]), Effect: corev1.TaintEffect(parts[3]), Value: parts[4],
		})
	}
	for entry := range strings.SplitSeq(strings.TrimSpace(entryStart.ReplaceAllString(listed, "\n$1,")), "\n") {
		switch parts := strings.SplitN(entry, ",", 5); {
		case parts[0] == "account" && len(parts) == 2:
			final.account = parts[1]
		case parts[0] == "secret":
			final.secrets = append(final.secrets, strings.Join(parts[1:], ","))
		case parts[0] == "container" && len(parts) == 5:
			final.containers = append(final.containers, container{name: parts[1], policy: parts[2], checksUser: parts[3] == "true", image: parts[4]})
		default:
			return nil
		}
	}
	if len(final.containers) == 0 {
		return nil
	}
	return final
}

// pullKey is the key that the policies ask for the pod as it is written, less its image.
func pullKey(key facts.Key, pod *kuberay.Pod, all []*kuberay.Pod, newAccount bool) facts.Key {
	written := finalOf(&pod.Spec)
	key = facts.Key{
		Lookup: facts.LookupPull, Namespace: key.Namespace, Request: key.Request, Period: key.Period,
		Account: written.account, NewAccount: newAccount, Secrets: written.secrets,
	}
	for _, other := range all {
		theirs := finalOf(&other.Spec)
		key.OtherAccounts, key.OtherSecrets = append(key.OtherAccounts, theirs.account), append(key.OtherSecrets, theirs.secrets...)
	}
	key.OtherAccounts, key.OtherSecrets = firstFew(key.OtherAccounts, key.Account), firstFew(key.OtherSecrets, key.Secrets...)
	return key
}

func firstFew(names []string, except ...string) []string {
	names = without(pullsecret.Distinct(names), except)
	return names[:min(len(names), maxOthers)]
}

func without[T comparable](all, except []T) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return slices.Contains(except, one) })
}

// changes returns the final containers with their pulls, or nil if the pod pulls as it is written.
func (r Rehearser) changes(ctx context.Context, snap *snapshot.Snapshot, key facts.Key, built *kuberay.Pod, final *finalPod) []facts.FinalContainer {
	written := finalOf(&built.Spec)
	if !key.NewAccount {
		key.Account = final.account
	}
	key.Secrets = r.finalSecrets(ctx, snap, key, final)
	if key.Account == written.account && slices.Equal(key.Secrets, written.secrets) && slices.Equal(final.containers, written.containers) {
		return nil
	}
	return iter.Mapper[container, facts.FinalContainer]{MaxGoroutines: maxParallel}.Map(final.containers, func(c *container) facts.FinalContainer {
		key := key
		key.Image = c.image
		if c.policy == string(corev1.PullNever) {
			key.PullPolicy = c.policy
		}
		return facts.FinalContainer{Name: c.name, Image: c.image, Policy: c.policy, ChecksUser: c.checksUser, Pull: r.Pulls.Pull(ctx, snap, key)}
	})
}

// finalSecrets is empty for a pod that gets its account's secrets and no others. The account of the dry run may not be
// the real pod's: it may be a stand-in, or the files may change it. So only what was added to its secrets carries over.
func (r Rehearser) finalSecrets(ctx context.Context, snap *snapshot.Snapshot, key facts.Key, final *finalPod) []string {
	if len(key.Secrets) > 0 {
		return final.secrets
	}
	inherited := secretsOf(snapshot.Get[corev1.ServiceAccount](ctx, snap, key.Namespace, key.Account))
	added := without(final.secrets, inherited)
	if len(added) > 0 {
		added = without(added, secretsOf(cluster.Get[corev1.ServiceAccount](ctx, r.API, key.Namespace, final.account)))
	}
	if len(added) == 0 {
		return nil
	}
	return slices.Concat(inherited, added)
}

func secretsOf(account cluster.Read[corev1.ServiceAccount]) []string {
	if account.Object == nil {
		return nil
	}
	return pullsecret.Names(account.Object.ImagePullSecrets)
}
