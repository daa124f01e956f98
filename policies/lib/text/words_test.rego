package lib.words_test

import data.lib.words

test_a_manifests_text_stays_one_word_of_a_command if {
	every text, quoted in {
		"team-registry": "team-registry",
		"a b": "'a b'",
		"$(reboot)": "'$(reboot)'",
		"it's": `'it'\''s'`,
		"a\nb`c": "'a?b?c'",
		"": "''",
	} {
		words.command("oc", [text]) == concat(" ", ["oc", quoted])
	}
}

test_a_name_is_never_taken_for_a_flag if {
	words.link_command({"account": "default"}, ["--server=x"]) == "oc secrets link --for=pull -- default --server=x"
}
