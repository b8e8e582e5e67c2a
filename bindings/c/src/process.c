/* The `sayso serve` process, and lines to and from it. Its input and output are socket pairs, not pipes, because a
 * write to a broken pipe raises SIGPIPE, and a library must leave signal handlers alone. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "internal.h"

#define REAP_EVERY_MS 5

extern char **environ;

static long long now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

/* Both ends lie above the standard streams, which the program may have closed, and no other child inherits them. */
static int open_pair(int ends[2]) {
  int type = SOCK_STREAM, made[2], error = 0;
#ifdef SOCK_CLOEXEC
  type |= SOCK_CLOEXEC;
#endif
  if (socketpair(AF_UNIX, type, 0, made) != 0) return errno;
  for (int index = 0; index < 2; index++) {
    ends[index] = fcntl(made[index], F_DUPFD_CLOEXEC, 3);
    if (ends[index] < 0) error = errno;
    close(made[index]);
  }
  return error;
}

static int spawn(pid_t *pid, char *const *arguments, int input, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  int error = posix_spawn_file_actions_init(&actions);
  if (error) return error;
  error = posix_spawnattr_init(&attributes);
  if (!error) {
    /* A group of its own, so that it can be killed with whatever it started. */
    error = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    if (!error) error = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (!error) error = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!error) error = posix_spawnp(pid, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
  }
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

static void close_if_open(int descriptor) {
  if (descriptor >= 0) close(descriptor);
}

int sy_process_start(sy_process *process, const char *const *command) {
  size_t count = 0;
  while (command[count]) count++;
  const char **arguments = calloc(count + 2, sizeof *arguments);
  if (!arguments) return ENOMEM;
  memcpy(arguments, command, count * sizeof *arguments);
  arguments[count] = "serve";

  int input[2] = {-1, -1}, output[2] = {-1, -1};
  pid_t pid = 0;
  int error = open_pair(input);
  if (!error) error = open_pair(output);
  if (!error && fcntl(input[0], F_SETFL, O_NONBLOCK) != 0) error = errno;
  if (!error) error = spawn(&pid, (char *const *)arguments, input[1], output[1]);
  free(arguments);
  close_if_open(input[1]);
  close_if_open(output[1]);
  if (error) {
    close_if_open(input[0]);
    close_if_open(output[0]);
  } else *process = (sy_process){.pid = pid, .input = input[0], .output = output[0]};
  return error;
}

/* Closes its input, which asks it to end, and kills it if it will not. */
void sy_process_stop(sy_process *process, int patience_ms) {
  if (!process->pid) return;
  /* A fork of this program may hold a copy, which `close` alone would leave open. */
  shutdown(process->input, SHUT_WR);
  close(process->input);
  close(process->output);
  long long deadline = now_ms() + patience_ms;
  int status = 0;
  pid_t ended;
  while ((ended = waitpid(process->pid, &status, WNOHANG)) == 0) {
    if (now_ms() >= deadline) kill(-process->pid, SIGKILL);
    poll(NULL, 0, REAP_EVERY_MS);
  }
  /* A program that reaps all its children may have taken the status. */
  if (ended < 0) snprintf(process->ending, sizeof process->ending, "an unknown status");
  else if (WIFSIGNALED(status)) snprintf(process->ending, sizeof process->ending, "signal %d", WTERMSIG(status));
  else snprintf(process->ending, sizeof process->ending, "exit status %d", WEXITSTATUS(status));
  sy_finish(&process->unread, NULL);
  process->pid = 0;
}

static const char *read_some(sy_process *process) {
  char bytes[16384];
  ssize_t count = read(process->output, bytes, sizeof bytes);
  if (count < 0 && errno == EINTR) return NULL;
  if (count <= 0) return "closed its output";
  sy_append(&process->unread, bytes, (size_t)count);
  return process->unread.status ? "wrote more than fits in memory" : NULL;
}

const char *sy_process_write(sy_process *process, const char *bytes, size_t count) {
  while (count > 0) {
    ssize_t sent = send(process->input, bytes, count, MSG_NOSIGNAL);
    if (sent >= 0) {
      bytes += sent;
      count -= (size_t)sent;
    } else if (errno == EAGAIN || errno == EINTR) {
      /* The host may be stuck in a long write of its own, so this reads while it waits. */
      struct pollfd ends[] = {{process->input, POLLOUT, 0}, {process->output, POLLIN, 0}};
      const char *fault = poll(ends, 2, -1) > 0 && ends[1].revents ? read_some(process) : NULL;
      if (fault) return fault;
    } else return "closed its input";
  }
  return NULL;
}

const char *sy_process_read_line(sy_process *process, int timeout_ms, char **line) {
  sy_text *unread = &process->unread;
  long long deadline = now_ms() + timeout_ms;
  char *end = NULL;
  while (!unread->data || !(end = memchr(unread->data + process->searched, '\n', unread->size - process->searched))) {
    process->searched = unread->size;
    long long left = deadline - now_ms();
    if (timeout_ms >= 0 && left <= 0) return "did not answer in time";
    struct pollfd output = {process->output, POLLIN, 0};
    const char *fault = poll(&output, 1, timeout_ms < 0 ? -1 : (int)left) > 0 ? read_some(process) : NULL;
    if (fault) return fault;
  }
  size_t length = (size_t)(end - unread->data);
  *line = strndup(unread->data, length);
  unread->size -= length + 1;
  memmove(unread->data, end + 1, unread->size);
  process->searched = 0;
  return *line ? NULL : "wrote more than fits in memory";
}
