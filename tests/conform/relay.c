/* relay SOCKET OPERATION: an adapter that hands its job to the test at SOCKET, which spares a
 * start of Python for each case. The reply is the exit status in one byte, then what to print. */
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

enum { kBroken = 71 };

static void copy(FILE* from, FILE* to) {
  for (int byte; (byte = getc(from)) != EOF;) putc(byte, to);
}

int main(int count, char** words) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  const int line = socket(AF_UNIX, SOCK_STREAM, 0);
  if (count != 3 || line < 0) return kBroken;
  snprintf(address.sun_path, sizeof address.sun_path, "%s", words[1]);
  if (connect(line, (const struct sockaddr*)&address, sizeof address) != 0) return kBroken;
  FILE* const request = fdopen(line, "w");
  FILE* const reply = fdopen(line, "r");
  fprintf(request, "%s\n", words[2]);
  copy(stdin, request);
  fflush(request);
  shutdown(line, SHUT_WR);
  const int status = getc(reply);
  copy(reply, status == 0 ? stdout : stderr);
  return status == EOF ? kBroken : status;
}
