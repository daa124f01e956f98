package lib.updates_test

import data.fixture as f
import data.lib.updates

new := f.finding({"code": "image-not-found", "severity": "error", "identity": {"code": "image-not-found", "component": ""}})

test_only_what_the_stored_object_was_denied_or_repaired_for_is_preexisting if {
	every stored, expected in {
		{}: true,
		{"severity": "repair"}: true,
		{"excuse": "some", "repair_anyway": true}: true,
		{"excuse": "some"}: false,
		{"severity": "warning"}: false,
		{"identity": {"component": "RayJob/other"}}: false,
		{"owner": {"annotations": {"raygate.io/ignore": "image-not-found"}}}: false,
	} {
		old := object.union_n([new, {"old": true}, stored])
		updates.compared({old, new}) == {object.union(new, {"preexisting": expected})} with input as f.scene({}, {}, {})
	}
}
