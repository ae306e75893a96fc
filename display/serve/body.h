/*
 * Receives a request's body into a file. libevent would hold all of it in memory before it showed
 * us the headers, and so before the token and the length could be checked.
 */
#pragma once

#include <event2/bufferevent.h>
#include <stdint.h>

#include "display/serve/http.h"

/** What a PUT or a POST arrives as, with its body still unread. */
#define MX_METHOD_WITH_BODY EVHTTP_REQ_TRACE

/** For evhttp_set_bevcb(). */
struct bufferevent *mx_body_new_stream(struct event_base *base, void *unused);

/** Lets the client of @request read a refusal, even if it goes on sending the body. */
void mx_body_linger(MxHttpRequest *request);

typedef struct MxBody MxBody;

/** @status is 0 if the whole body has been written. Otherwise @reason says why not. */
typedef void (*MxBodyDone)(int status, const char *reason, void *context);

/**
 * Copies the @size bytes of @request's body to @fd, which it takes, unless the client stalls for
 * @timeout seconds. Calls @done once, from the event loop, which may free the result.
 */
MxBody *mx_body_receive(MxHttpRequest *request, uint64_t size, int fd, unsigned timeout,
			MxBodyDone done, void *context);

void mx_body_free(MxBody *body);
