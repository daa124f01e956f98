package lib.groups_test

import data.lib.groups

test_by_key if {
	entries := [{"key": "b", "value": 2}, {"key": "a", "value": 3}, {"key": "b", "value": 1}, {"key": ["c"], "value": 0}]
	groups.by_key(entries) == {"a": [3], "b": [1, 2], ["c"]: [0]}
	groups.by_key([]) == {}
}
