# METADATA
# description: The five templates of one topic ask and judge nothing more than they did when they were released. See ../combined.
package lib.layout

more_keys := set()

more_pulls := set()

as_admitted(pod_images) := pod_images

# regal ignore:argument-always-wildcard
changes_more(_, _) := false
