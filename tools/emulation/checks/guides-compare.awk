# SPDX-License-Identifier: GPL-2.0
# awk -f guides-compare.awk SHOWN PRINTED: succeed if a command printed what its page shows.
# Spacing and blank lines do not matter, and a line "..." in the page stands for any lines.

# A steady stream also flows while perf starts its workload, and that time varies with the build.
function same_word(a, b) {
	if (a !~ /^[0-9]+(\.[0-9]+)?$/ || b !~ /^[0-9]+(\.[0-9]+)?$/)
		return a "" == b ""
	return b + 0 >= 0.99 * a && b + 0 <= 1.01 * a
}

# Punctuation is a word of its own, so that the numbers in "(75.00%)" or in CSV are found.
function split_words(line, words) {
	gsub(/[^A-Za-z0-9_.]/, " & ", line)
	return split(line, words, " ")
}

function same_line(a, b,    a_words, b_words, count, i) {
	count = split_words(a, a_words)
	if (count != split_words(b, b_words))
		return 0
	for (i = 1; i <= count; i++)
		if (!same_word(a_words[i], b_words[i]))
			return 0
	return 1
}

# Do the shown lines from number s on match the printed lines from number p on?
function rest_matches(s, p) {
	for (; s <= nr_shown && shown[s] !~ /^[ \t]*\.\.\.$/; s++)
		if (p > nr_printed || !same_line(shown[s], printed[p++]))
			return 0
	if (s > nr_shown)
		return p > nr_printed

	for (; p <= nr_printed + 1; p++)
		if (rest_matches(s + 1, p))
			return 1
	return 0
}

NF && FILENAME == ARGV[1] { shown[++nr_shown] = $0 }
NF && FILENAME == ARGV[2] { printed[++nr_printed] = $0 }

END { exit !rest_matches(1, 1) }
