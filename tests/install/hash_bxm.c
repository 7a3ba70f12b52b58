#include <bxm_canon.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  uint8_t* bytes = NULL;
  size_t size = 0;
  char hex[65];
  int result = bxm_canon_from_text((const uint8_t*)argv[1], strlen(argv[1]), &bytes, &size, NULL);
  if (result == BXM_OK) result = bxm_canon_hash(bytes, size, hex, NULL);
  bxm_canon_free(bytes, size);
  if (result == BXM_OK) puts(hex);
  return result;
}
