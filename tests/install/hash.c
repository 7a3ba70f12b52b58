#include <canon/canon.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  canon_context* context = canon_context_new();
  uint8_t digest[32];
  const canon_status status = canon_hash_text(context, argv[1], strlen(argv[1]), 0, digest, NULL);
  canon_context_free(context);
  if (status != CANON_OK) return 1;
  char hex[65];
  canon_hex(digest, sizeof digest, hex);
  puts(hex);
  return 0;
}
