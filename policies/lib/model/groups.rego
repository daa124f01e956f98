# METADATA
# description: Grouping that stays cheap for a cluster of a thousand worker groups.
package lib.groups

# Turns [key, value] pairs into {key: sorted values}. It sorts the pairs and cuts them
# where the key changes, since a comprehension for each key would take quadratic time.
by_key(pairs) := {sorted[start][0]: values |
	some n, start in starts
	values := [pair[1] | some pair in array.slice(sorted, start, ends[n])]
} if {
	count(pairs) > 0
	sorted := sort(pairs)
	key_changes := [i | some i, pair in sorted; pair[0] != sorted[i - 1][0]]
	starts := array.concat([0], key_changes)
	ends := array.concat(key_changes, [count(sorted)])
} else := {}
