# METADATA
# description: Turns findings into the violations that one constraint reports.
package lib.verdict

import data.lib.fields
import data.lib.groups
import data.lib.repairs
import data.lib.review
import data.lib.words

violations(findings) := set() if {
	count(findings) == 0
} else := {_violation(group) | some group in groups.by_key(reported)} if {
	before := {found.identity | some found in findings; found.old; _severity(found) in {"error", "repair"}}

	# The path comes first in each value, so that a group is sorted by field.
	reported := [[[judged.code, judged.severity, judged.cause], [judged.path, judged]] |
		some found in findings
		not found.old
		not _is_exempt(found)
		judged := object.union(found, _judge(found, before))
		_reports(judged.severity)
	]
}

# The violation for an update that takes back repairs which these templates made. It stands in for their findings.
undone_repairs(templates) := {violation | _reports("error")} if violation := repairs.undo(templates)

# Whether this constraint would report a code that has this default severity. A costly rule can ask first.
would_report(code, severity) if _reports(_severity({"code": code, "severity": severity}))

_reports("error") if _report in {"errors", "all"}

_reports("warning") if _report in {"warnings", "all"}

# Severity "repair" marks an edit to something that works. Only raygate's own repair runs see it.
_reports("repair") if {
	review.repairing
	_report != "warnings"
}

_report := object.get(input.parameters, "report", "errors")

_severity(found) := object.get(input.parameters, ["severities", found.code], found.severity)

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

# `before` holds the identities of the stored object's errors and repairs.
_judge(found, before) := {"severity": "ignore"} if {
	found.severity == "repair"
	found.identity in before
} else := {"severity": "warning", "aside": sprintf(" Only a warning: %s.", [excuse])} if {
	_severity(found) == "error"
	excuse := _excuse(found, before)
} else := {"severity": _severity(found), "aside": ""}

_excuse(found, before) := found.excuse if {
	found.excuse != ""
} else := "it was so before this update" if {
	found.identity in before
} else := "another cluster runs the pods" if {
	found.remote
	found.code != "image-invalid"
} else := "in a dry run it may be yet to come" if {
	review.dry_run
	found.absent == true
	not _is_being_repaired(found)
}

# A dry run must give the object that a real run would, so it is repaired too.
_is_being_repaired(found) if {
	review.repairing
	found.edit
}

_violation(group) := {
	"msg": sprintf("%s: %s%s%s%s [%s]", [first.code, first.text, first.aside, _also(others), repairs.advice(edits), field]),
	"details": object.union({"code": first.code, "severity": first.severity, "field": field}, repairs.details(edits)),
} if {
	members := [member | some [_, member] in group]
	first := members[0]
	field := fields.dotted(first.path)
	others := [fields.dotted(path) | some path in sort({member.path | some member in members} - {first.path})]
	edits := {member.edit | some member in members; member.severity != "warning"}
}

_also(others) := "" if {
	count(others) == 0
} else := sprintf(" The same goes for %s.", [words.some_of(others)])
