// SPDX-License-Identifier: GPL-2.0
#define _FILE_OFFSET_BITS 64

#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "traffic_port.h"

struct port {
	char text[TRAFFIC_TEXT_SIZE];
	uint32_t command;
	uint32_t print;
};

/* Device memory takes neither the unaligned accesses of memcpy() nor reordering. */
#define port_load(place)		__atomic_load_n(&(place), __ATOMIC_SEQ_CST)
#define port_store(place, value)	__atomic_store_n(&(place), value, __ATOMIC_SEQ_CST)

static struct port *port;
static int memory;

/* Takes the port, until release(). */
static void put_text(const char *text, size_t length)
{
	if (!port) {
		/* The kernel hands its unknown parameters to init as variables. */
		const char *address = getenv("traffic_port");

		if (!address)
			errx(1, "traffic_port is not set: this works only in an emulated guest");
		memory = open("/dev/mem", O_RDWR | O_SYNC | O_CLOEXEC);
		port = mmap(nullptr, sizeof(*port), PROT_READ | PROT_WRITE, MAP_SHARED, memory,
			    strtoull(address, nullptr, 0));
		if (port == MAP_FAILED)
			err(1, "cannot map the traffic port");
	}
	if (length > sizeof(port->text))
		errx(1, "text too long for the traffic port");
	if (lockf(memory, F_LOCK, 0))
		err(1, "cannot lock the traffic port");
	for (size_t i = 0; i < length; i++)
		port_store(port->text[i], text[i]);
}

static void release(void)
{
	if (lockf(memory, F_ULOCK, 0))
		err(1, "cannot unlock the traffic port");
}

bool traffic_port_command(const char *line, const char **reply)
{
	static char text[TRAFFIC_TEXT_SIZE];
	size_t length = strlen(line);
	bool failed;

	put_text(line, length);
	port_store(port->command, length);
	failed = port_load(port->command);
	for (size_t i = 0; (text[i] = port_load(port->text[i])); i++)
		continue;
	release();
	*reply = text;
	return !failed;
}

void traffic_port_print(const char *text, size_t length)
{
	put_text(text, length);
	port_store(port->print, length);
	release();
}
