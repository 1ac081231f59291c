// Ways to copy less than a tile, for which Ztt has no instruction.
#include "copy.h"

#include "thin.h"

#define COPY_LINES(type)                                                                        \
  for (; lines > 0; --lines, to.at += to.pitch, from.at += from.pitch) {                        \
    _Pragma("clang loop unroll_count(4)") for (ame_size i = 0; i < bytes / sizeof(type); ++i) { \
      typedef __typeof__(type) __attribute__((may_alias)) chunk;                                \
      ((chunk*)to.at)[i] = ((const chunk*)from.at)[i];                                          \
    }                                                                                           \
  }

void ame_ops_copy_by_hart(struct view to, struct view from, ame_size lines, ame_size bytes) {
  if (is_aligned(to, from, bytes, sizeof(long))) {
    COPY_LINES(long)
  } else if (is_aligned(to, from, bytes, sizeof(int))) {
    COPY_LINES(int)
  } else if (is_aligned(to, from, bytes, sizeof(short))) {
    COPY_LINES(short)
  } else {
    COPY_LINES(char)
  }
}

INLINE void restore_types(const struct job* job) {
  SET_TYPES("m12, m13", job->family->output_type);
  SET_TYPE(piece, job->family->input_type);
}

/// As thin.h says, and then gathered into their natural order. Only words can be gathered.
void ame_ops_copy_in_pieces(const struct job* job, struct view to, struct view from, ame_size lines,
                            ame_size spread) {
  const long pitch = piece_pitch(spread, job->tile, from.pitch);
  SET_TYPES("m12, m13", ZTT_INT(32));
  LOAD(sums, 0, ((struct view){from.at, pitch}));
  LOAD(spare, 0, ((struct view){line_of(from, lines - 1, 0).at, -pitch}));
  SET_SCALAR_TYPE(ZTT_INT(32));
  ROW_NUMBERS(piece, ZTT_INT(32));
  WITH_SCALAR("mmul.ew.x", piece, spread, piece);
  ELEMENTWISE("mrowgather.ew", sums, sums, piece);
  WITH_SCALAR("mabsdiff.ew.x", piece, (lines - 1) * spread, piece);
  ELEMENTWISE("mrowgather.ew", spare, spare, piece);
  WITH_SCALAR("msub.ew.x", piece, job->tile, piece);
  MASK_TO(sums, piece, spare);
  STORE(sums, 0, to);
  restore_types(job);
}

/// A transfer takes a tile of lines, or with a pitch of 0 a single one. Lines that are shorter than
/// a register's overlap in the store, where the later one wins.
void ame_ops_copy_lines(const struct job* job, struct view to, struct view from, ame_size lines,
                        ame_size bytes) {
  const int singly = lines < job->tile;
  if (singly &&
      job->tile > 32) {  // A transfer takes as long as a whole tile's, which grows as T * T.
    ame_ops_copy_by_hart(to, from, lines, bytes);
    return;
  }
  const ame_size each = singly ? 1 : job->tile, last = lines - each;
  SET_TYPES("m6, m12, m13", ZTT_INT(8));
  for (ame_size line = 0; line < lines; line += 3 * each) {
    const ame_size first = min(line, last), second = min(line + each, last),
                   third = min(line + 2 * each, last);
    LOAD(sums, 0, line_of(from, first, singly));
    if (second != first) LOAD(spare, 0, line_of(from, second, singly));
    if (third != second) LOAD(piece, 0, line_of(from, third, singly));
    STORE(sums, 0, line_of(to, first, singly));
    if (second != first) STORE(spare, 0, line_of(to, second, singly));
    if (third != second) STORE(piece, 0, line_of(to, third, singly));
  }
  restore_types(job);
}

/// A tile of lines that overlap covers nearly any length, and a second ends where the bytes do.
void ame_ops_copy_span(const struct job* job, char* to, char* from, ame_size bytes) {
  const ame_size line = unit_bytes * job->tile;
  if (bytes < line) {
    ame_ops_copy_by_hart((struct view){to, 0}, (struct view){from, 0}, 1, bytes);
    return;
  }
  const long pitch = (long)((bytes - line) / (job->tile - 1));
  const ame_size rest = (bytes - line) % (job->tile - 1);
  SET_TYPES("m12, m13", ZTT_INT(8));
  LOAD(sums, 0, ((struct view){from, pitch}));
  LOAD(spare, 0, ((struct view){from + rest, pitch}));
  STORE(sums, 0, ((struct view){to, pitch}));
  STORE(spare, 0, ((struct view){to + rest, pitch}));
  restore_types(job);
}
