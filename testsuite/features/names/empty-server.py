"""Prints its port, and then a line for each connection: empty-server.py answer|ignore"""
import socket
import sys

server = socket.create_server(("127.0.0.1", 0))
print(server.getsockname()[1], flush=True)
ignored = []
while True:
    client, _ = server.accept()
    print(client.recv(4096).split(b"\r")[0], flush=True)
    if sys.argv[1] == "answer":
        client.sendall(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
        client.close()
    else:
        ignored.append(client)
