# METADATA
# description: Turns findings into the violations that one constraint reports.
package lib.verdict

import data.lib.fields
import data.lib.finding
import data.lib.groups
import data.lib.repairs
import data.lib.review
import data.lib.words

violations(findings) := set() if {
	count(findings) == 0
} else := {_violation(group, grouped) | some group in grouped} if {
	before := {found.identity | some found in findings; found.old; _has_bitten(found)}

	# The path comes first in each value, so that a group is sorted by field.
	reported := [[[judged.code, judged.severity, judged.cause], [judged.path, judged]] |
		some found in findings
		not found.old
		not _is_exempt(found)
		judged := object.union(found, _judge(found, before))
		_reports(judged.severity)
	]
	grouped := groups.by_key(reported)
}

# The violation for an update that takes back repairs which these templates made. It stands in for their findings.
undone_repairs(templates) := {violation | _reports("error")} if violation := repairs.undo(templates)

# Whether this constraint would report a code that has this default severity. A costly rule can ask first.
would_report(code, severity) if _reports(finding.severity({"code": code, "severity": severity}))

# Whether this constraint or its twin would give the finding.
is_given(found) if {
	not _is_exempt(found)
	finding.severity(found) in {"error", "warning"}
}

_reports("error") if _report in {"errors", "all"}

_reports("warning") if _report in {"warnings", "all"}

# Severity "repair" marks an edit to something that works. Only raygate's own repair runs see it.
_reports("repair") if {
	review.repairing
	_report != "warnings"
}

_report := object.get(input.parameters, "report", "errors")

_is_exempt(found) if found.placeholder

_is_exempt(found) if {
	some pattern in input.parameters.exemptImages
	glob.match(pattern, null, found.image)
}

# Of a workload that another cluster runs, only what is true of the image everywhere can be said.
_is_exempt(found) if {
	found.remote
	not found.code in {"image-invalid", "image-not-found", "platform-mismatch", "version-skew"}
}

# An error that was excused in the stored object is no excuse for the update that ends that.
_has_bitten(found) if {
	finding.severity(found) == "error"
	found.excuse == ""
}

_has_bitten(found) if found.severity == "repair"

_has_bitten(found) if found.repair_anyway

# `before` holds the identities of the stored object's errors and repairs.
_judge(found, before) := {"severity": "ignore"} if {
	found.severity == "repair"
	found.identity in before
} else := {"severity": "repair", "aside": ""} if {
	found.repair_anyway
	_is_being_repaired(found)
	finding.severity(found) == "error"
	not found.identity in before
} else := {"severity": "warning", "aside": sprintf(" Only a warning: %s.", [excuse])} if {
	finding.severity(found) == "error"
	excuse := _excuse(found, before)
} else := {"severity": finding.severity(found), "aside": ""}

_excuse(found, before) := found.excuse if {
	found.excuse != ""
} else := "it was so before this update" if {
	found.identity in before
} else := "another cluster runs the pods" if {
	found.remote
	found.code != "image-invalid"
} else := "this is a dry run, and other objects of the same apply may mend it; as things stand, the real apply would be denied" if {
	review.dry_run
	found.mendable == true
	not _is_being_repaired(found)
}

# A dry run must give the object that a real run would, so it is repaired too.
_is_being_repaired(found) if {
	review.repairing
	repairs.allowed
	found.edit
}

_violation(group, grouped) := {
	"msg": sprintf("%s: %s%s%s%s%s [%s]", [first.code, first.text, _aside(first), _also(others), repairs.advice(edits), _remedy(first), field]),
	"details": object.union_n([object.filter(first, ["code", "severity", "observed"]), {"field": field}, repairs.details(patched)]),
} if {
	members := [member | some [_, member] in group]
	first := members[0]
	field := fields.dotted(first.path)
	others := [fields.dotted(path) | some path in sort({member.path | some member in members} - {first.path})]
	edits := _edits(group)
	patched := _with_siblings(edits, first, grouped)
}

_edits(group) := {member.edit | some [_, member] in group; member.severity != "warning"}

# When raygate repairs, a code's first violation carries the edits of its others too, one for each
# field, so that a workload takes a few rounds however many pods it has.
_with_siblings(edits, first, grouped) := {same_field[0] | some same_field in groups.by_key(by_field)} if {
	review.repairing
	siblings := sort([key | some key, _ in grouped; key[0] == first.code; key[1] == first.severity])
	siblings[0][2] == first.cause
	count(siblings) > 1
	by_field := [[edit.ops[0].path, edit] | some key in siblings; some edit in _edits(grouped[key])]
} else := edits

_aside(found) := concat("", [object.get(found, "symptom", ""), found.aside])

# What was seen to fail needs no way out of a wrong prediction.
_remedy(found) := sprintf(" %s.", [found.remedy]) if {
	found.severity == "error"
	not found.observed
} else := ""

_also(others) := "" if {
	count(others) == 0
} else := sprintf(" The same goes for %s.", [words.some_of(others)])
