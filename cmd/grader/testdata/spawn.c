/* spawn WORKERS RUNS INPUT PROGRAM ARG...
   The floor for any judge: fork, exec and wait, with no sandbox and no checking. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int collect(void) {
    int status, failed = 0;
    while (wait(&status) > 0) failed |= status != 0;
    return failed;
}

int main(int argc, char **argv) {
    int workers = atoi(argv[1]), runs = atoi(argv[2]);
    for (int worker = 0; worker < workers; worker++) {
        if (fork()) continue;
        for (int run = worker; run < runs; run += workers) {
            if (!fork()) {
                dup2(open(argv[3], O_RDONLY), 0);
                dup2(open("/dev/null", O_WRONLY), 1);
                execv(argv[4], argv + 4);
                _exit(1);
            }
            if (collect()) return 1;
        }
        return 0;
    }
    return collect();
}
