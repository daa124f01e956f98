# Builds the inputs of the tests, and stands in for the provider.
package fixture

import data.lib.fields

template(spec) := {"spec": object.union({"containers": [{"name": "ray", "image": "reg.test/ray:2.52.0"}]}, spec)}

running(image) := {"containers": [{"name": "ray", "image": image}]}

listing(names) := {"imagePullSecrets": [{"name": name} | some name in names]}

group(name, spec) := {"groupName": name, "replicas": 1, "template": template(spec)}

cluster_spec(head, more) := object.union({"headGroupSpec": {"template": template(head)}}, more)

ray(kind, spec) := {"apiVersion": "ray.io/v1", "kind": kind, "metadata": {"name": "train", "namespace": "ml"}, "spec": spec}

cluster(head, more) := ray("RayCluster", cluster_spec(head, more))

job(head, more) := ray("RayJob", object.union({"rayClusterSpec": cluster_spec(head, {})}, more))

annotated(subject, annotations) := object.union(subject, {"metadata": {"annotations": annotations}})

create(subject) := {"uid": "1", "operation": "CREATE", "namespace": "ml", "object": subject, "oldObject": null}

update(before, after) := object.union(create(after), {"operation": "UPDATE", "oldObject": before})

repairing(review) := object.union(review, {"options": {"raygateRepair": "admission"}})

# world.pulls lists {when, answer}: a pull gets the first answer whose `when` its key matches, or works.
# A reference is world.reference[name]. Any other lookup gets the world's entry of that name.
scene(review, world, parameters) := {
	"review": review,
	"world": world,
	"parameters": object.union({"report": "all"}, parameters),
}

pulls(answer) := {"pulls": [{"when": {}, "answer": answer}]}

provider(request) := {
	"responses": [[key, _answer(json.unmarshal(key))] | some key in request.keys],
	"errors": [],
	"status_code": 200,
	"system_error": "",
}

# Replies with world.reply, whatever is asked.
scripted(_) := object.get(input.world, "reply", {})

_answer(key) := object.union(_works, array.concat(matching, [{}])[0]) if {
	key.lookup == "pull"
	matching := [pull.answer | some pull in input.world.pulls; object.filter(key, object.keys(pull.when)) == pull.when]
} else := object.get(input.world, [key.lookup, key.resource], _allowed) if {
	key.lookup == "finalizerRBAC"
} else := object.get(input.world, [key.lookup, key.name], {"state": "present"}) if {
	key.lookup == "reference"
} else := object.get(input.world, key.lookup, {"openshift": false, "state": "present", "discovery": "found"})

_works := {"outcome": "works", "host": "reg.test", "repository": "reg.test/ray", "account": {"state": "present"}}

_allowed := {"discovery": "found", "operators": [{"namespace": "ray", "account": "kuberay", "allowed": "yes"}]}

head := "spec.headGroupSpec.template.spec"

head_image := "spec.headGroupSpec.template.spec.containers[0].image"

brief(violations) := {object.filter(found.details, ["severity", "code", "field"]) | some found in violations}

only(severity, code, field) := {{"severity": severity, "code": code, "field": field}}

# The same for the findings of a rule.
outline(findings) := {{"severity": found.severity, "code": found.code, "field": fields.dotted(found.path)} | some found in findings}

# A whole finding of a rule about the RayCluster that `cluster` builds: its own fields, and those that every finding has.
finding(own) := object.union({"old": false, "remote": false, "excuse": "", "owner": {"kind": "RayCluster", "annotations": {}}}, own)

messages(violations) := {found.msg | some found in violations}

# The object after the one repair on offer.
patched(subject, violations) := json.patch(subject, patches[0]) if {
	patches := [found.details.patch | some found in violations; found.details.repair]
	count(patches) == 1
}
