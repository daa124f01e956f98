# METADATA
# description: An UPDATE is denied or repaired only for what it introduces.
package lib.updates

import data.lib.ignores
import data.lib.severities

# The findings of the object under review. One is `preexisting` if the stored object would be denied or repaired for it too.
compared(findings) := {object.union(found, {"preexisting": found.identity in before}) | some found in findings; not found.old} if {
	before := {found.identity | some found in findings; found.old; _was_denied_or_repaired(found)}
}

# An error that was excused in the stored object is no excuse for the update that ends that.
_was_denied_or_repaired(found) if {
	severities.of(found) == "error"
	found.excuse == ""
	not ignores.covers(found)
}

_was_denied_or_repaired(found) if {
	found.repair_anyway
	not ignores.covers(found)
}

_was_denied_or_repaired(found) if found.severity == "repair"
