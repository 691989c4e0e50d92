// SPDX-License-Identifier: GPL-2.0
/* traffic VERB [KEY=VALUE]...: send a command to the emulator's models. */

#include <err.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/traffic_port.h"

int main(int argc, char **argv)
{
	char text[TRAFFIC_TEXT_SIZE] = "";
	const char *reply;
	size_t used = 0;

	/* "traffic print" copies its input to the emulator's output. */
	if (argc == 2 && !strcmp(argv[1], "print")) {
		ssize_t length;

		while ((length = read(STDIN_FILENO, text, sizeof(text))) > 0)
			traffic_port_print(text, length);
		return length < 0;
	}

	for (int i = 1; i < argc; i++) {
		used += snprintf(text + used, sizeof(text) - used, "%s%s", used ? " " : "",
				 argv[i]);
		if (used >= sizeof(text))
			errx(2, "command too long");
	}
	if (!traffic_port_command(text, &reply))
		errx(2, "%s", reply);
	if (*reply)
		puts(reply);
	return 0;
}
