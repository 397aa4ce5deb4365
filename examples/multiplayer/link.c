#include "link.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

static struct sockaddr_in loopback(unsigned short port)
{
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

int link_host(unsigned short port)
{
    struct sockaddr_in address = loopback(port);
    socklen_t size = sizeof address;
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    int link = -1;
    if (bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 1) == 0 &&
        getsockname(listener, (struct sockaddr *)&address, &size) == 0) {
        printf("waiting on port %u\n", (unsigned)ntohs(address.sin_port));
        (void)fflush(stdout);
        link = accept(listener, NULL, NULL);
    }
    link_close(listener);
    return link;
}

int link_join(unsigned short port)
{
    const struct sockaddr_in address = loopback(port);
    const int link = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(link, (const struct sockaddr *)&address, sizeof address) == 0)
        return link;
    link_close(link);
    return -1;
}

void link_close(int link)
{
    if (link >= 0)
        (void)close(link);
}

bool link_swap(int link, const char *ours, char *theirs, size_t capacity)
{
    (void)signal(SIGPIPE, SIG_IGN);
    if (dprintf(link, "%s\n", ours) < 0)
        return false;
    for (size_t length = 0; length < capacity && read(link, &theirs[length], 1) == 1; length++) {
        if (theirs[length] == '\n') {
            theirs[length] = '\0';
            return true;
        }
    }
    return false;
}
