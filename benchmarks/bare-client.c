// The floor for first-token error: a client that parses nothing, and only notes when the first event arrives.
//
//   bare-client PORT STREAMS REQUESTS TOKENS
//
// It keeps STREAMS requests in flight to cheap-server, and prints each first-token time in milliseconds.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <time.h>
#include <unistd.h>

struct stream { int fd; double sent_ms; };

static double now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static void ask(struct stream *stream, const char *request) {
  stream->sent_ms = now_ms();
  if (write(stream->fd, request, strlen(request)) < 0) perror("bare-client"), exit(1);
}

int main(int argc, char **argv) {
  if (argc != 5) return fputs("usage: bare-client PORT STREAMS REQUESTS TOKENS\n", stderr), 2;
  int count = atoi(argv[2]), requests = atoi(argv[3]), poller = epoll_create1(0), sent = 0, ended = 0;
  struct sockaddr_in address = {AF_INET, htons(atoi(argv[1])), {htonl(INADDR_LOOPBACK)}, {0}};
  struct stream *streams = calloc(count, sizeof *streams);
  static char body[64], request[256], bytes[65536];
  sprintf(body, "{\"max_tokens\":%d}", atoi(argv[4]));
  sprintf(request, "POST /v1/chat/completions HTTP/1.1\r\nContent-Length: %zu\r\n\r\n%s", strlen(body), body);
  for (int i = 0; i < count; i++) {
    streams[i].fd = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(streams[i].fd, (void *)&address, sizeof address)) return perror("bare-client"), 1;
    epoll_ctl(poller, EPOLL_CTL_ADD, streams[i].fd, &(struct epoll_event){.events = EPOLLIN, .data.ptr = &streams[i]});
  }
  for (; sent < count && sent < requests; sent++) ask(&streams[sent], request);
  while (ended < requests) {
    struct epoll_event events[256];
    for (int ready = epoll_wait(poller, events, 256, -1), i = 0; i < ready; i++) {
      struct stream *stream = events[i].data.ptr;
      ssize_t size = read(stream->fd, bytes, sizeof bytes);
      if (size <= 0) return fputs("bare-client: the server hung up\n", stderr), 1;
      if (stream->sent_ms && memmem(bytes, size, "data:", 5)) {
        printf("%.3f\n", now_ms() - stream->sent_ms);
        stream->sent_ms = 0;
      }
      if (size >= 5 && !memcmp(bytes + size - 5, "0\r\n\r\n", 5)) {
        ended++;
        if (sent < requests) sent++, ask(stream, request);
      }
    }
  }
}
