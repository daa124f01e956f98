# METADATA
# description: Grouping that stays cheap for a cluster of a thousand worker groups.
package lib.groups

# Turns [key, value] pairs into {key: sorted values}. Nested comprehensions would take quadratic time.
by_key(pairs) := {sorted[start][0]: [pair[1] | some pair in array.slice(sorted, start, bounds[n + 1])] |
	some n, start in starts
} if {
	# regal ignore:non-loop-expression
	sorted := sort(pairs)
	starts := array.concat([0 | sorted[0]], [i | some i, pair in sorted; pair[0] != sorted[i - 1][0]])
	bounds := array.concat(starts, [count(sorted)])
}
