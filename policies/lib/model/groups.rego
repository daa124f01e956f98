# METADATA
# description: Grouping that stays cheap for a cluster of a thousand worker groups.
package lib.groups

# Turns a list of {key, value} into {key: sorted values}. It sorts the entries, which orders them by key, and cuts
# them where the key changes, since a comprehension for each key would take quadratic time.
by_key(entries) := {sorted[start].key: values |
	some n, start in starts
	values := [entry.value | some entry in array.slice(sorted, start, ends[n])]
} if {
	count(entries) > 0
	sorted := sort(entries)
	key_changes := [i | some i, entry in sorted; entry.key != sorted[i - 1].key]
	starts := array.concat([0], key_changes)
	ends := array.concat(key_changes, [count(sorted)])
} else := {}
