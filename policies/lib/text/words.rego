# METADATA
# description: Phrases that messages share. Audit keeps 256 bytes, so names are kept short.
package lib.words

import data.lib.fields
import data.lib.kuberay
import data.lib.redact

pod(subject) := sprintf("worker group %q", [clip(subject.group, 40)]) if {
	subject.role == "worker"
} else := subject.role

image(name) := clip(regex.replace(redact.name(name), `(@sha256:[0-9a-f]{12})[0-9a-f]+$`, "$1..."), 90)

cannot_pull(pod_image) := sprintf("%s cannot pull %s", [pod(pod_image.pod), image(pod_image.image)])

# Cuts from the middle, since similar names usually differ at one of their ends.
clip(text, most) := text if {
	count(text) <= most
} else := concat("...", [substring(text, 0, half), substring(text, count(text) - half, -1)]) if {
	half := floor((most - 3) / 2)
}

# At most three names, then a count.
some_of(names) := concat(", ", names) if {
	count(names) <= 3
} else := sprintf("%s and %d more", [concat(", ", array.slice(names, 0, 3)), count(names) - 3])

quoted(names) := some_of([sprintf("%q", [name]) | some name in names])

nearest(tags) := sprintf("Did you mean %s?", [concat(" or ", array.slice(tags, 0, 3))]) if count(tags) > 0

# Where a pod's pull secrets go. The default submitter needs a whole template for them.
secrets_path(subject) := fields.parent(subject.path) if {
	kuberay.is_default_submitter(subject)
} else := array.concat(subject.path, ["imagePullSecrets"])

secrets_field(subject) := "the imagePullSecrets of ServiceAccount \"default\" or of a submitterPodTemplate" if {
	kuberay.is_default_submitter(subject)
} else := "its imagePullSecrets" if {
	subject.role == "worker"
} else := fields.dotted(secrets_path(subject))

# A child cluster's name is random, and its account is named after it.
account(subject) := subject.account if {
	subject.account != ""
} else := "<cluster>-oauth-proxy-<hash>"

# A suggested command, with each word as the shell must be given it. Words may come from a manifest.
command(fixed, arguments) := concat(" ", array.concat([fixed], [_shell_word(argument) | some argument in arguments]))

_shell_word(word) := word if {
	regex.match(`^[\w@%+=:,./-]+$`, word)
} else := sprintf("'%s'", [replace(regex.replace(word, `[\x00-\x1f\x7f\x60]`, "?"), "'", `'\''`)])

# No valid name starts with a dash, but one that does must not be taken for a flag.
link_command(subject, secrets) := command("oc secrets link --for=pull --", names) if {
	names := array.concat([account(subject)], secrets)
	strings.any_prefix_match(names, "-")
} else := command("oc secrets link", array.concat(array.concat([account(subject)], secrets), ["--for=pull"]))

# Why the kubelet gets nothing out of a secret, and the way out.
secret_problem(secret, namespace) := {
	"cause": sprintf("Secret %q does not exist, and %s %q fails to create it", [secret.name, secret.producer.kind, secret.producer.name]),
	"fix": "Mend what its status reports",
} if {
	secret.producer.failing
} else := {
	"cause": sprintf("Secret %q does not exist yet, but %s %q is to create it", [secret.name, secret.producer.kind, secret.producer.name]),
	"fix": "Wait for that",
} if {
	secret.producer.name
} else := {
	"cause": sprintf("Secret %q does not exist in namespace %q", [secret.name, namespace]),
	"fix": "Create it there",
} if {
	secret.state == "missing"
} else := {
	"cause": sprintf("Secret %q has type %s, which the kubelet skips", [secret.name, clip(fields.text(secret, "type"), 40)]),
	"fix": _recreate,
} if {
	secret.state == "wrong-type"
} else := {
	"cause": sprintf("Secret %q holds no credential, as its Docker config leaves them to a credsStore", [secret.name]),
	"fix": _recreate,
} if {
	secret.flaw == "creds-store"
} else := {
	"cause": sprintf("Secret %q has only an identitytoken, which the kubelet ignores", [secret.name]),
	"fix": _recreate,
} if {
	secret.flaw == "identity-token"
} else := {
	"cause": sprintf("Secret %q has the wrong layout: %s", [secret.name, fields.text(secret, "detail")]),
	"fix": _recreate,
} if {
	secret.state == "wrong-layout"
}

_recreate := "Recreate it with `kubectl create secret docker-registry`"
