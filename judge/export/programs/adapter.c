// Makes an ICPC output validator of the testlib checker or interactor that is
// compiled with it. It runs before main: the child goes on into main with
// testlib's arguments, and the parent translates how that ends.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { judge_error = 1, accepted = 42, rejected = 43 };

static char *path_in(const char *dir, const char *name) {
  char *path = (char *)malloc(strlen(dir) + strlen(name) + 2);
  sprintf(path, "%s/%s", dir, name);
  return path;
}

static FILE *must_open(const char *path, const char *mode) {
  FILE *file = fopen(path, mode);
  if (!file) _exit(judge_error);
  return file;
}

// From 0 to 1, or negative for the jury's own failure.
static double credit_of(int status, const char *message) {
  double points;
  if (!WIFEXITED(status)) return -1;
  if (sscanf(message, "partially correct (%lf)", &points) == 1) return points / 100;
  switch (WEXITSTATUS(status)) {
    case 0: return 1;
    case 1: case 2: case 4: case 8: return 0;
    case 7: return sscanf(message, "points %lf", &points) != 1 ? -1 : points > percent_above ? points / 100 : points;
  }
  return -1;
}

__attribute__((constructor(101))) static void adapt(int argc, char **argv) {
  if (argc < 4) _exit(judge_error);
  char *feedback = argv[3], *output = path_in(feedback, "output"), *messages = path_in(feedback, "judgemessage.txt");
  if (!interactive) {
    FILE *copy = must_open(output, "wb");
    for (int c = getchar(), next; c != EOF; c = next) {
      next = getchar();
      if (c != '\r' || next != '\n') putc(c, copy);
    }
    if (fclose(copy)) _exit(judge_error);
  }
  pid_t child = fork();
  if (child == 0) {
    dup2(fileno(must_open(messages, "w")), STDERR_FILENO);
    argv[3] = argv[2];
    argv[2] = output;
    return;
  }
  int status;
  char message[256];
  if (child < 0 || waitpid(child, &status, 0) < 0) _exit(judge_error);
  remove(output);
  double credit = credit_of(status, fgets(message, sizeof message, must_open(messages, "r")) ? message : "");
  if (!(0 <= credit && credit <= 1)) _exit(judge_error);
  if (scored && 0 < credit && credit < 1) {
    FILE *score = must_open(path_in(feedback, "score_multiplier.txt"), "w");
    fprintf(score, "%.12f\n", credit);
    _exit(fclose(score) ? judge_error : accepted);
  }
  _exit(credit == 1 ? accepted : rejected);
}
