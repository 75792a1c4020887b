// A chat server too cheap to be the bottleneck: it writes answers that were made once, from one epoll loop.
//
//   cheap-server FIRST_TOKEN_MS GAP_MS [running-usage | token-ids | logprobs | tool-calls]
//
// It prints its port. With both times at 0, an answer is one write. Otherwise each token is a write of its own, on a
// schedule that starts when the request is read. The answer has as many tokens as the request's length limit.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { MAX_FDS = 16384, MAX_TOKENS = 4096, MAX_REQUEST = 16384, MAX_EVENT = 1024 };

// ends[0] closes the head, and ends[i] token i. The last token's piece runs to the end.
struct answer { char *bytes; size_t *ends; int tokens; };

struct client {
  char request[MAX_REQUEST];
  size_t received, written;
  const struct answer *answer;
  int released, blocked;
  unsigned generation;
};

// Every entry of a queue waits equally long, so each queue is in order of time.
struct queue { struct wake { int64_t at; int fd; unsigned generation; } wakes[4 * MAX_FDS]; unsigned head, tail; };

static struct client *clients[MAX_FDS];
static struct queue firsts, laters;
static int64_t first_ns, gap_ns;
static int poller;
static const char *kind = "";

static const char *const WORDS[] = {
    " the", " river", " carried", ",", " a", " lantern", " past", " sleeping", " villages", ".", "\\n\\n", " She",
    " said", " \\\"", "wait", " and", " 42", " caf\xc3\xa9", "s", " of", " \xe8\xaa\x9e", " extraordinarily", " in"};

static int64_t now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static char *chunk(char *out, const char *data) { return out + sprintf(out, "%zx\r\ndata: %s\n\n\r\n", strlen(data) + 8, data); }

static char *event(char *out, const char *choice, int counted) {
  char usage[128] = "", data[MAX_EVENT];
  if (counted >= 0)
    sprintf(usage, ",\"usage\":{\"prompt_tokens\":32,\"total_tokens\":%d,\"completion_tokens\":%d}", 32 + counted, counted);
  sprintf(data,
          "{\"id\":\"chatcmpl-8f14e45fceea167a\",\"object\":\"chat.completion.chunk\",\"created\":1767225600,"
          "\"model\":\"cheap\",\"choices\":[%s]%s}", choice, usage);
  return chunk(out, data);
}

// The choice of one token: with its id as vLLM gives that, with one log-probability as llama.cpp does, or inside a tool call.
static void write_choice(char *out, const char *finish_reason) {
  const char *word = WORDS[rand() % (sizeof WORDS / sizeof *WORDS)];
  char delta[256], details[512] = "\"logprobs\":null", entry[192];
  sprintf(delta, strcmp(kind, "tool-calls") ? "\"content\":\"%s\"" : "\"tool_calls\":[{\"index\":0,\"function\":{\"arguments\":\"%s\"}}]", word);
  if (!strcmp(kind, "token-ids")) sprintf(details, "\"logprobs\":null,\"token_ids\":[%d]", rand() % 150000);
  if (!strcmp(kind, "logprobs")) {
    char *at = entry + sprintf(entry, "\"id\":%d,\"token\":\"%s\",\"bytes\":", rand() % 150000, word);
    for (const char *byte = word; *byte; byte++) at += sprintf(at, "%c%d", byte == word ? '[' : ',', (unsigned char)*byte);
    sprintf(at, "],\"logprob\":%.16f", -3.0 * rand() / RAND_MAX);
    sprintf(details, "\"logprobs\":{\"content\":[{%s,\"top_logprobs\":[{%s}]}]}", entry, entry);
  }
  sprintf(out, "{\"index\":0,\"delta\":{%s},%s,\"finish_reason\":%s}", delta, details, finish_reason);
}

static const struct answer *answer_of(int tokens) {
  static struct answer made[MAX_TOKENS + 1];
  struct answer *answer = &made[tokens];
  if (answer->bytes) return answer;
  answer->tokens = tokens;
  answer->ends = malloc((tokens + 1) * sizeof(size_t));
  char *out = answer->bytes = malloc((tokens + 4) * (size_t)MAX_EVENT), choice[800];
  out = stpcpy(out, "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n");
  // No role chunk: some clients would stop their first-token clock on it.
  answer->ends[0] = out - answer->bytes;
  for (int i = 1; i <= tokens; i++) {
    write_choice(choice, i == tokens ? "\"length\"" : "null");
    out = event(out, choice, strcmp(kind, "running-usage") ? -1 : i);
    answer->ends[i] = out - answer->bytes;
  }
  out = stpcpy(chunk(event(out, "", tokens), "[DONE]"), "0\r\n\r\n");
  answer->ends[tokens] = out - answer->bytes;
  return answer;
}

static void watch(int operation, int fd, uint32_t events) {
  epoll_ctl(poller, operation, fd, &(struct epoll_event){.events = events, .data.fd = fd});
}

static void drop(int fd) {
  close(fd);
  clients[fd]->generation++;
}

static void flush(int fd) {
  struct client *client = clients[fd];
  size_t end = client->answer->ends[client->released];
  ssize_t sent = send(fd, client->answer->bytes + client->written, end - client->written, MSG_NOSIGNAL);
  if (sent < 0 && errno != EAGAIN) return drop(fd);
  client->written += sent > 0 ? sent : 0;
  int blocked = client->written < end;
  if (blocked != client->blocked) watch(EPOLL_CTL_MOD, fd, EPOLLIN | (blocked ? EPOLLOUT : 0));
  client->blocked = blocked;
}

static void enqueue(struct queue *queue, int fd, int64_t at) {
  queue->wakes[queue->tail++ % (4 * MAX_FDS)] = (struct wake){at, fd, clients[fd]->generation};
}

// Returns when the queue is next due.
static int64_t release(struct queue *queue, int64_t now) {
  for (; queue->head != queue->tail; queue->head++) {
    struct wake wake = queue->wakes[queue->head % (4 * MAX_FDS)];
    struct client *client = clients[wake.fd];
    if (wake.at > now) return wake.at;
    if (wake.generation != client->generation) continue;
    if (++client->released < client->answer->tokens) enqueue(&laters, wake.fd, now + gap_ns);
    flush(wake.fd);
  }
  return INT64_MAX;
}

static void reply(int fd, const char *status, const char *body) {
  char whole[512];
  send(fd, whole, sprintf(whole, "HTTP/1.1 %s\r\nContent-Length: %zu\r\n\r\n%s", status, strlen(body), body), MSG_NOSIGNAL);
}

static void serve(int fd, const char *body) {
  struct client *client = clients[fd];
  if (!strncmp(client->request, "GET /v1/models ", 15)) return reply(fd, "200 OK", "{\"data\":[{\"id\":\"cheap\"}]}");
  if (strncmp(client->request, "POST /v1/chat/completions ", 26)) return reply(fd, "404 Not Found", "");
  const char *limit = strstr(body, "_tokens\":");
  int tokens = limit ? atoi(limit + 9) : 0;
  if (tokens < 1 || tokens > MAX_TOKENS) return reply(fd, "400 Bad Request", "max_tokens must be from 1 to 4096");
  client->answer = answer_of(tokens);
  client->written = 0;
  client->released = first_ns || gap_ns ? 0 : tokens;
  if (!client->released) enqueue(&firsts, fd, now_ns() + first_ns);
  flush(fd);
}

static void receive(int fd) {
  struct client *client = clients[fd];
  ssize_t size = recv(fd, client->request + client->received, MAX_REQUEST - 1 - client->received, 0);
  if (size < 0 && errno == EAGAIN) return;
  if (size <= 0) return drop(fd);
  client->request[client->received += size] = 0;
  char *body = strstr(client->request, "\r\n\r\n"), *length = strstr(client->request, "ength: ");
  if (!body) return;
  body += 4;
  if (length && length < body && client->request + client->received < body + atoi(length + 7)) return;
  client->received = 0;
  serve(fd, body);
}

static void admit(int listener) {
  for (int fd; (fd = accept4(listener, NULL, NULL, SOCK_NONBLOCK)) >= 0;) {
    if (fd >= MAX_FDS) {
      close(fd);
      continue;
    }
    if (!clients[fd]) clients[fd] = calloc(1, sizeof(struct client));
    clients[fd]->received = clients[fd]->blocked = 0;
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    watch(EPOLL_CTL_ADD, fd, EPOLLIN);
  }
}

int main(int argc, char **argv) {
  if (argc < 3) return fputs("usage: cheap-server FIRST_TOKEN_MS GAP_MS [KIND]\n", stderr), 2;
  first_ns = atof(argv[1]) * 1e6;
  gap_ns = atof(argv[2]) * 1e6;
  if (argc > 3) kind = argv[3];
  int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  socklen_t size = sizeof address;
  if (bind(listener, (void *)&address, size) || listen(listener, 4096) || getsockname(listener, (void *)&address, &size))
    return perror("cheap-server"), 1;
  printf("%d\n", ntohs(address.sin_port));
  fflush(stdout);
  poller = epoll_create1(0);
  watch(EPOLL_CTL_ADD, listener, EPOLLIN);
  for (;;) {
    int64_t now = now_ns(), first = release(&firsts, now), later = release(&laters, now);
    int64_t due = first < later ? first : later, wait = due - now_ns();
    struct epoll_event events[256];
    int ready = epoll_wait(poller, events, 256, due == INT64_MAX ? -1 : wait <= 0 ? 0 : (wait + 999999) / 1000000);
    for (int i = 0; i < ready; i++) {
      int fd = events[i].data.fd;
      if (fd == listener) admit(listener);
      else if (events[i].events == EPOLLOUT) flush(fd);
      else receive(fd);
    }
  }
}
