/* SPDX-License-Identifier: GPL-2.0 */
/* Running the user's command as if we were not there. */
#ifndef UNCORESTAT_COMMAND_H
#define UNCORESTAT_COMMAND_H

/* Allow as many open files as we may have. The command keeps the limit that the user set. */
void raise_file_limit(void);

/* Wait for it, and return its status as a shell would. Ends the program if it cannot start. */
int command_run(char **command);

#endif
