// The calls on files, over semihosting. picolibc's never see the end of standard input, append to a
// file that was opened with "r+", report no failed write, and say that every position is 0.
#include <errno.h>
#include <fcntl.h>
#include <semihost.h>
#include <unistd.h>

#define WEAK __attribute__((weak))

enum { most_handles = 256 };

/// Semihosting cannot be asked for these.
static struct {
  off_t position;
  int appends;
} files[most_handles];

#define FILE_OF(handle) files[(unsigned)(handle) % most_handles]

static int fail(void) {
  errno = sys_semihost_errno();
  return -1;
}

WEAK int sys_semihost_getc(FILE* file) {
  (void)file;
  unsigned char byte;
  return sys_semihost_read(STDIN_FILENO, &byte, 1) == 0 ? byte : _FDEV_EOF;
}

WEAK int open(const char* name, int flags, ...) {
  const int access = flags & O_ACCMODE, both = access == O_RDWR;
  int handle;
  if (flags & O_APPEND) {
    handle = sys_semihost_open(name, both ? SH_OPEN_A_PLUS : SH_OPEN_A);
  } else if (flags & O_TRUNC) {
    handle = sys_semihost_open(name, both ? SH_OPEN_W_PLUS : SH_OPEN_W);
  } else {
    handle = sys_semihost_open(name, access == O_RDONLY ? SH_OPEN_R : SH_OPEN_R_PLUS);
    if (handle < 0 && (flags & O_CREAT) && sys_semihost_errno() == ENOENT) {
      handle = sys_semihost_open(name, SH_OPEN_W_PLUS);
    }
  }
  if (handle < 0) return fail();
  FILE_OF(handle).position = 0;
  FILE_OF(handle).appends = flags & O_APPEND;
  return handle;
}

WEAK ssize_t read(int handle, void* bytes, size_t count) {
  const ssize_t moved = count - sys_semihost_read(handle, bytes, count);
  // A failed read looks like the end of the file, but this call tells a bad handle.
  if (moved == 0 && sys_semihost_istty(handle) < 0) return fail();
  FILE_OF(handle).position += moved;
  return moved;
}

WEAK ssize_t write(int handle, const void* bytes, size_t count) {
  const ssize_t moved = count - sys_semihost_write(handle, bytes, count);
  if (moved == 0 && count != 0) return fail();
  FILE_OF(handle).position += moved;
  if (FILE_OF(handle).appends) FILE_OF(handle).position = (long)sys_semihost_flen(handle);
  return moved;
}

WEAK off_t lseek(int handle, off_t offset, int whence) {
  const long origin = whence == SEEK_END   ? (long)sys_semihost_flen(handle)
                      : whence == SEEK_CUR ? FILE_OF(handle).position
                                           : 0;
  if (origin < 0 || sys_semihost_seek(handle, origin + offset) != 0) return fail();
  return FILE_OF(handle).position = origin + offset;
}
