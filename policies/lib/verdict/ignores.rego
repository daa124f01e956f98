# METADATA
# description: An author's way out of a wrong denial, the annotation raygate.io/ignore.
package lib.ignores

covers(found) if {
	_is_allowed
	found.code in regex.split(`[\s,]+`, lower(found.owner.annotations["raygate.io/ignore"]))
}

# The end of a sentence that offers the annotation, where it would work.
offer(found) := sprintf(", or annotate the %s with raygate.io/ignore: %s", [found.owner.kind, found.code]) if {
	_is_allowed
} else := ""

_is_allowed if not input.parameters.allowIgnore == false
