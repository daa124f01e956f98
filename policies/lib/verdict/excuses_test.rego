package lib.excuses_test

import data.fixture as f
import data.lib.excuses

error := f.finding({"code": "image-not-found", "severity": "error", "image": "ray"})

ignored := {"owner": {"annotations": {"raygate.io/ignore": "image-not-found"}}}

# What the step adds to, or changes in, an error that has these fields.
change(fields, late) := {name: value | some name, value in after; object.get(before, name, null) != value} if {
	before := object.union(error, fields)
	scene := f.scene({"dryRun": true}, {}, {})
	some after in excuses.applied({before}) with input as scene with data.lib.rehearsal.was_late_for as late
}

test_the_first_excuse_that_holds_is_given if {
	every fields, expected in {
		{}: {},
		object.union(ignored, {"excuse": "the rule's", "repair_anyway": true}): {"excuse": "raygate.io/ignore names it", "repair_anyway": false},
		{"excuse": "the rule's", "preexisting": true}: {},
		{"preexisting": true, "remote": true}: {"excuse": "it was so before this update"},
		{"remote": true, "mendable": true}: {"excuse": "another cluster runs the pods"},
		{"remote": true, "code": "image-invalid"}: {},
		{"mendable": true}: {"excuse": "this is a dry run, and other objects of the same apply may mend it; as things stand, the real apply would be denied"},
	} {
		change(fields, false) == expected
	}
}

test_a_late_dry_run_excuses_only_an_image_that_it_did_not_see if {
	change({}, true) == {"excuse": "the pod's dry run did not finish, and a Pod webhook may mend it", "repair_anyway": true}
	change({"rewritten": true}, true) == {}
}

test_nothing_excuses_what_was_observed if {
	every fields in [ignored, {"preexisting": true}, {"remote": true}, {"mendable": true}] {
		change(object.union(fields, {"observed": true}), true) == {}
	}
}
