# METADATA
# description: Turns findings into the violations that one constraint reports.
package lib.verdict

import data.lib.groups
import data.lib.layout
import data.lib.repairs
import data.lib.review
import data.lib.words

violations(findings) := set() if {
	count(findings) == 0
} else := {_violation(group) | some group in groups.by_key(reported)} if {
	known := {found.identity | some found in findings; found.old; _severity(found) in {"error", "repair"}}
	reported := [[[judged.code, judged.severity, judged.cause], [judged.path, judged]] |
		some found in findings
		not found.old
		not _exempt(found)
		judged := object.union(found, _judge(found, known))
		reports(judged.severity)
	]
}

# Severity "repair" marks an edit to something that works. Only raygate's own repair runs see it.
reports(severity) if {
	severity in {"errors": {"error"}, "warnings": {"warning"}, "all": {"error", "warning"}}[_report]
} else if {
	severity == "repair"
	review.repairing
	_report != "warnings"
}

# Lets a template with a single code skip the constraint that could not report it.
may_report(code, severity) if reports(_severity({"code": code, "severity": severity}))

_report := object.get(input.parameters, "report", "errors")

_severity(found) := object.get(input.parameters, ["severities", found.code], found.severity)

_raised(found) if _severity(found) == "error"

_exempt(found) if {
	some pattern in input.parameters.exemptImages
	glob.match(pattern, null, found.image)
}

# Of a workload that another cluster runs, only what is true of the image everywhere can be said.
_exempt(found) if {
	found.remote
	not found.code in {"image-invalid", "image-not-found", "platform-mismatch", "version-skew"}
}

_judge(found, known) := {"severity": "ignore"} if {
	found.severity == "repair"
	found.identity in known
} else := {"severity": _severity(found), "aside": ""} if {
	not _raised(found)
} else := {"severity": "warning", "aside": sprintf(" Only a warning: %s.", [excuse])} if {
	excuse := _excuse(found, known)
} else := {"severity": "error", "aside": ""}

_excuse(found, known) := found.excuse if {
	found.excuse != ""
} else := "it was so before this update" if {
	found.identity in known
} else := "another cluster runs the pods" if {
	found.remote
	found.code != "image-invalid"
} else := "in a dry run it may be yet to come" if {
	review.dry_run
	found.absent == true
	not _repaired_all_the_same(found)
}

# A dry run must give the object that a real run would.
_repaired_all_the_same(found) if {
	review.repairing
	found.edit
}

_violation(group) := {
	"msg": sprintf("%s: %s%s%s%s [%s]", [first.code, first.text, first.aside, _also(others), repairs.advice(edits), field]),
	"details": object.union({"code": first.code, "severity": first.severity, "field": field}, repairs.details(edits)),
} if {
	members := [member[1] | some member in group]
	first := members[0]
	field := layout.field(first.path)
	others := [layout.field(path) | some path in sort({member.path | some member in members} - {first.path})]
	edits := {member.edit | some member in members; member.severity != "warning"}
}

_also(fields) := "" if {
	count(fields) == 0
} else := sprintf(" The same goes for %s.", [words.some_of(fields)])
