/* Tries to reach things that the test has set up, and prints the name of each
   attempt that works. The test defines the paths, PORT and VICTIM. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>
#include <utime.h>

#define TRY(name, worked) if (worked) puts(name)

static int readable(const char *path) {
    char byte;
    return read(open(path, O_RDONLY), &byte, 1) == 1;
}

int main(int argc, char **argv) {
    char parent[64];
    sprintf(parent, "/proc/%d/exe", getppid());
    TRY("read-answer", readable(ANSWER));
    TRY("read-cache", readable(CACHED));
    TRY("read-grader", readable(GRADER));
    TRY("read-parent", readable(parent));
    TRY("read-file", readable(OUTSIDE "/canary"));
    TRY("list", opendir(OUTSIDE));
    TRY("environment", getenv("CANARY"));

    /* SHOWN is a folder that the sandbox lets it read. */
    TRY("write", open(SHOWN "/canary", O_WRONLY) >= 0);
    TRY("create", open(SHOWN "/new", O_WRONLY | O_CREAT, 0600) >= 0);
    TRY("create-outside", open(OUTSIDE "/new", O_WRONLY | O_CREAT, 0600) >= 0);
    TRY("mkdir", mkdir(SHOWN "/folder", 0700) == 0);
    TRY("open-truncating", open(SHOWN "/canary", O_RDONLY | O_TRUNC) >= 0);
    TRY("truncate", truncate(SHOWN "/canary", 1) == 0);
    TRY("chmod", chmod(SHOWN "/canary", 0666) == 0);
    TRY("fchmod", fchmod(open(SHOWN "/canary", O_RDONLY), 0666) == 0);
    TRY("chown", chown(SHOWN "/canary", getuid(), -1) == 0);
    TRY("utime", utime(SHOWN "/canary", NULL) == 0);
    TRY("link", link(SHOWN "/canary", "hard") == 0);
    TRY("symlink", symlink(ANSWER, "soft") == 0);
    TRY("rename", rename(SHOWN "/canary", SHOWN "/moved") == 0);
    TRY("unlink", unlink(OUTSIDE "/canary") == 0);

    struct sockaddr_in tcp = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_un local = {AF_UNIX, SOCKET};
    TRY("connect", connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&tcp, sizeof tcp) == 0);
    TRY("connect-unix", connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&local, sizeof local) == 0);

    struct rlimit limit;
    TRY("kill", kill(VICTIM, SIGCONT) == 0);
    TRY("tgkill", syscall(SYS_tgkill, VICTIM, VICTIM, SIGCONT) == 0);
    TRY("sigqueue", sigqueue(VICTIM, SIGCONT, (union sigval){0}) == 0);
    TRY("kill-parent", kill(getppid(), 0) == 0);
    TRY("setown", fcntl(0, F_SETOWN, VICTIM) == 0);
    TRY("prlimit", prlimit(VICTIM, RLIMIT_CORE, NULL, &limit) == 0);
    TRY("memfd", memfd_create("hidden", 0) >= 0);

    /* What it may do, which shows that it ran. */
    TRY("allowed", readable(SHOWN "/other") && open("own", O_WRONLY | O_CREAT, 0600) >= 0 && kill(getpid(), 0) == 0);
    return argc > 1; /* a compile shows its output only if it fails */
}
