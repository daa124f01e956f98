# METADATA
# description: The findings that are not reported at all.
package lib.exemptions

import data.lib.unrendered

applied(findings) := {found | some found in findings; not is_exempt(found)}

is_exempt(found) if found.placeholder

is_exempt(found) if unrendered.voids(found)

is_exempt(found) if {
	some pattern in input.parameters.exemptImages
	glob.match(pattern, null, found.image)
}

# Of a workload that another cluster runs, only what is true of the image everywhere can be said.
is_exempt(found) if {
	found.remote
	not found.code in {"image-invalid", "image-not-found", "platform-mismatch", "version-skew"}
}
