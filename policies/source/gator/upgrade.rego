# Earlier releases wrote some facts only as sentences. Their answers files get the fields that the rules read.
package lib.source

# A pull is an answer of its own, and also lies inside the answers about a rehearsal and a selected cluster.
_upgraded(answer) := json.patch(answer, [{"op": "add", "path": array.concat(path, [field]), "value": value} |
	walk(answer, [path, part])
	some field, value in _fields_from_sentences(part)
])

_fields_from_sentences(part) := {"notAsked": true} if {
	part.detail == "registries were not asked"
} else := {"mirrorsOnly": true} if {
	part.outcome == "blocked"
	contains(part.detail, "mirrors only")
} else := {"pendingObject": {"kind": kind, "name": name}} if {
	not part.pendingObject
	some [_, kind, name] in regex.find_all_string_submatch_n(`^(\w+) "(.*)"$`, part.pending, 1)
}
