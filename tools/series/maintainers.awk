# SPDX-License-Identifier: GPL-2.0
# awk -f maintainers.awk OURS KERNELS: print the kernel's MAINTAINERS with our sections in
# their places. Each lists only the files that exist so far, so a patch brings its own lines.

NR == FNR {
	if (/^[A-Z]:\t/) {
		if (/^F/ && system("ls " $2 " >/dev/null 2>&1"))
			next
		lines[title] = lines[title] $0 "\n"
		wanted[title] += /^F/
	} else if (/^[A-Z]/) {
		title = titles[++count] = $0
	}
	next
}

after_blank && /^[A-Z]/ {
	for (i = 1; i <= count; i++) {
		title = titles[i]
		if (!wanted[title] || substr(title, 1, 2) != substr($0, 1, 2) || title > toupper($0))
			continue
		if (title != $0)
			print title "\n" lines[title]
		wanted[title] = 0
	}
}

{
	print
	after_blank = !NF
}
