/*
 * Where a user's one platform recorder on a host is found: a socket and a lock in a directory that
 * only that user can write. The lock goes with its holder, however that ends.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A request is one of these letters, and for a mark its text. */
#define MX_REQUEST_MARK 'm'
#define MX_REQUEST_STOP 's'

typedef struct {
	int lock, listener;
} MxDaemonSocket;

/** Takes the socket, unless a recorder has it. */
bool mx_daemon_socket_claim(MxDaemonSocket *endpoint, GError **error);

/** Says who has the socket, for the error that the next to claim it gets. */
void mx_daemon_socket_set_owner(const MxDaemonSocket *endpoint, const char *experiment);

/** Returns the connection of a waiting client of this user's, and its @request; or else -1. */
int mx_daemon_socket_accept(const MxDaemonSocket *endpoint, char **request);

/** Answers with the message of @failure, if there is one, or else with @text. */
void mx_daemon_socket_answer(int connection, const char *text, const GError *failure);

void mx_daemon_socket_clear(MxDaemonSocket *endpoint);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxDaemonSocket, mx_daemon_socket_clear)

/** Sends a request to the recorder and returns its answer. Free with g_free(). */
char *mx_daemon_socket_ask(char kind, const char *text, GError **error);
