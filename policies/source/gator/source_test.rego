package lib.source_test

import data.lib.source

key := {"lookup": "pull", "namespace": "ml", "image": "ray", "secrets": [], "newAccount": false}

file := {"kind": "Answers", "version": 1, "namespace": "ml", "command": "raygate answers m/ > a.yaml", "answers": {"ml": {"pull ray": [{
	"key": {"lookup": "pull", "namespace": "ml", "image": "ray"},
	"value": {"outcome": "works"},
}]}}}

inventory(files) := {"cluster": {"raygate.io/v1": {"Answers": files}}}

test_empty_fields_do_not_tell_keys_apart if {
	source.ask({key}).answers == {key: {"outcome": "works"}} with data.inventory as inventory({"a": file, "b": file})
}

test_the_namespace_comes_from_the_answers if {
	source.default_namespace == "ml" with data.inventory as inventory({"a": file})
	source.default_namespace == "default"
}

test_a_missing_answer_names_the_command if {
	source.ask({object.union(key, {"secrets": ["s"]})}).answers == {} with data.inventory as inventory({"a": file})
	text := source.unanswered({}, key).text with data.inventory as inventory({"a": file})
	contains(text, "Run `raygate answers m/ > a.yaml`")
	startswith(source.unanswered({}, key).text, "no answers were given")
}

test_a_later_format_is_not_misread if {
	later := inventory({"a": object.union(file, {"version": 2})})
	source.ask({key}).answers == {} with data.inventory as later
	contains(source.unanswered({}, key).text, "format") with data.inventory as later
}

test_an_answer_that_lists_every_other_secret_is_found if {
	names := [sprintf("s%02d", [i]) | some i in numbers.range(1, 30)]
	listing := [{"key": {"lookup": "pull", "namespace": "ml", "image": "ray", "otherSecrets": names}, "value": {"outcome": "works"}}]
	files := inventory({"a": object.union(file, {"answers": {"ml": {"pull ray": listing}}})})
	count(source.ask({object.union(key, {"otherSecrets": array.slice(names, 0, 16)})}).answers) == 1 with data.inventory as files
	source.ask({object.union(key, {"otherSecrets": ["new"]})}).answers == {} with data.inventory as files
}

test_a_later_lookup_that_the_file_lacks_is_unknown if {
	asked := {"lookup": "rehearsal", "namespace": "ml", "object": "{}"}
	source.ask({asked}).answers[asked].state == "unknown" with data.inventory as inventory({"a": file})
	source.ask({asked}).answers == {}
}

read_back(value) := answer if {
	entries := [{"key": {"lookup": "pull", "namespace": "ml", "image": "ray"}, "value": value}]
	answer := source.ask({key}).answers[key] with data.inventory as inventory({"a": object.union(file, {"answers": {"ml": {"pull ray": entries}}})})
}

not_asked := {"outcome": "unknown", "detail": "registries were not asked"}

test_the_sentences_of_earlier_releases_become_fields if {
	mirrored := {"outcome": "blocked", "detail": "reg.test may be pulled from mirrors only, and none of them may serve this reference"}
	every stored, added in {
		not_asked: {"notAsked": true},
		mirrored: {"mirrorsOnly": true},
		{"state": "present", "pending": `LimitRange "team"`}: {"pendingObject": {"kind": "LimitRange", "name": "team"}},
		{"state": "present", "pull": not_asked}: {"pull": {"notAsked": true}},
		{"outcome": "blocked", "detail": "reg.test is in blockedRegistries"}: {},
		{"outcome": "unknown", "detail": "reg.test answered 503"}: {},
	} {
		read_back(stored) == object.union(stored, added)
	}
}

test_a_pull_in_a_rehearsal_is_upgraded_too if {
	answer := read_back({"pods": [{"containers": [{"pull": not_asked}]}]})
	answer == {"pods": [{"containers": [{"pull": object.union(not_asked, {"notAsked": true})}]}]}
}
