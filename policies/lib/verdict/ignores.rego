# METADATA
# description: An author's way out of a wrong denial, the annotation raygate.io/ignore. Only RayGate has it.
package lib.ignores

applied(findings) := findings if {
	input.parameters.allowIgnore == false
} else := {_applied_to(found) | some found in findings}

_applied_to(found) := object.union(found, {"excuse": "raygate.io/ignore names it", "repair_anyway": false}) if {
	found.code in regex.split(`[\s,]+`, lower(found.owner.annotations["raygate.io/ignore"]))
} else := object.union(found, {"remedy": remedy}) if {
	remedy := sprintf("%s, or annotate the %s with raygate.io/ignore: %s", [found.remedy, found.owner.kind, found.code])
} else := found
