// Just enough of OpenAI's API: streamed chat, one request at a time, a token for each word.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine.h"

#define HEAD "HTTP/1.1 %s\r\nContent-Type: %s\r\nConnection: close\r\n\r\n"

static char request[1 << 20];

// Gives the body, or NULL if the request is cut short or too long.
static char *receive(int client) {
    for (size_t length = 0;;) {
        ssize_t count = read(client, request + length, sizeof request - 1 - length);
        if (count <= 0) return NULL;
        request[length += count] = 0;
        char *body = strstr(request, "\r\n\r\n");
        char *size = strcasestr(request, "content-length:");
        if (body && (!size || strlen(body + 4) >= strtoul(size + 15, NULL, 10))) return body + 4;
    }
}

static int read_prompt(State *state, const char *body) {
    int tokens = 0;
    for (const char *at = body; (at = strstr(at, "\"content\":\"")); ) {
        for (at += 11; *at && *at != '"'; at += *at == ' ', tokens++) {
            const char *word = at;
            while (*at && *at != ' ' && *at != '"') at += *at == '\\' && at[1] ? 2 : 1;
            model_read(state, word, at - word);
        }
    }
    return tokens;
}

static void generate(int client, const char *body) {
    State state = {{0}};
    const char *limit = strstr(body, "\"max_tokens\":");
    int wanted = limit ? atoi(limit + 13) : 16;
    int prompt = read_prompt(&state, body);
    dprintf(client, HEAD, "200 OK", "text/event-stream");
    for (int i = 0; i < wanted; i++) {
        if (dprintf(client, "data: {\"choices\":[{\"index\":0,\"delta\":{\"content\":\"%s\"}}]}\n\n", model_next(&state)) < 0) return;
    }
    dprintf(client, "data: {\"choices\":[{\"index\":0,\"delta\":{},\"finish_reason\":\"length\"}],"
            "\"usage\":{\"prompt_tokens\":%d,\"completion_tokens\":%d}}\n\ndata: [DONE]\n\n", prompt, wanted);
}

int main(int count, char **arguments) {
    int listener = socket(AF_INET, SOCK_STREAM, 0), on = 1;
    struct sockaddr_in address = {AF_INET, htons(count > 1 ? atoi(arguments[1]) : 8000), {htonl(INADDR_LOOPBACK)}, {0}};
    signal(SIGPIPE, SIG_IGN);
    model_load();
    setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 128)) {
        perror("cannot listen");
        return 1;
    }
    for (;;) {
        int client = accept(listener, NULL, NULL);
        char *body = receive(client);
        if (body && !strncmp(request, "POST /v1/chat/completions ", 26)) {
            generate(client, body);
        } else if (body) {
            int known = !strncmp(request, "GET /v1/models ", 15) || !strncmp(request, "GET /health ", 12);
            dprintf(client, HEAD "{\"data\":[{\"id\":\"example\"}]}", known ? "200 OK" : "404 Not Found", "application/json");
        }
        close(client);
    }
}
