package lib.groups_test

import data.lib.groups

test_by_key if {
	groups.by_key([["b", 2], ["a", 3], ["b", 1], [["c"], 0]]) == {"a": [3], "b": [1, 2], ["c"]: [0]}
	groups.by_key([]) == {}
}
