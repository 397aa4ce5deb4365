/* Stands in for a game's own networking: one TCP connection on loopback, carrying lines of text. */
#ifndef LINK_H
#define LINK_H

#include <stdbool.h>
#include <stddef.h>

/* Each gives a connected socket, or -1. With port 0 the host picks one; either way it prints it. */
int link_host(unsigned short port);
int link_join(unsigned short port);
void link_close(int link);

/* Sends a line, and then receives the other side's. False if the link breaks or their line does not fit. */
bool link_swap(int link, const char *ours, char *theirs, size_t capacity);

#endif
