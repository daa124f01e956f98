# METADATA
# description: What RayGate adds to the libraries that it shares with the five templates of one topic. Those get ../split in its place.
package lib.layout

import data.lib.autoscaler
import data.lib.edits
import data.lib.needs
import data.lib.rehearsal

more_keys := union({rehearsal.keys, needs.keys, autoscaler.keys})

more_pulls := rehearsal.pulls

as_admitted(pod_images) := rehearsal.as_admitted(pod_images)

# Whether an update that changes no pull must be judged all the same.
changes_more(before, after) := edits.is_authors_edit(before, after)
