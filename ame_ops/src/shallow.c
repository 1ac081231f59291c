// The kernel for a wide B with less than a step of terms, as a first layer of convolution has.
// Every tile of B would need staging. Instead up to four tiles of rows stay in registers, B is
// loaded T rows at a time as it lies, and the lanes make each tile of it from those parts.
#include "output.h"
#include "thin.h"

enum {
  // m0 to m3 hold the rows. With T terms or more, B comes in up to four parts.
  part_0 = 4,
  part_1 = 5,
  part_2 = 7,
  part_3 = 8,
  // With fewer it comes in two pieces, as thin.h says. The low bits of these two say which row of a
  // piece each term is in.
  first_rows = 7,   // Negative in the terms that there are.
  second_rows = 8,  // Negative in the terms that the second piece has.
  real_rows = piece,
  // Only 32-bit elements can change rows, so packed ones are widened on the way.
  wide = 9,
  other_wide = 10,
  factor = 11,  // Its terms from k on are +0, and those of the rows are -0.
};

#define UNPACK(to, from) WITH_SCALAR("munpack.ew.x", to, square, from)
#define PACK(index, from) WITH_SCALAR("mpack.ew.x", factor, index, from)

/// The last part moves back to end with B, and its rows then move up.
#define LOAD_PART(i)  \
  if ((i) * tile < k) \
  LOAD(part_##i, 0, ((struct view){b + (long)min((i) * tile, k - tile) * pitch, pitch}))
#define TAKE_PART(i)                                                                       \
  if ((i) * tile < k) {                                                                    \
    UNPACK(wide + (i) % 2, part_##i);                                                      \
    if (((i) + 1) * tile > k)                                                              \
      WITH_SCALAR("mrowshift.ew.x", wide + (i) % 2, ((i) + 1) * tile - k, wide + (i) % 2); \
    PACK(i, wide + (i) % 2);                                                               \
  }

#define GATHER_TERMS(to, first, second)                          \
  ELEMENTWISE("mrowgather.ew", wide, first, first_rows);         \
  ELEMENTWISE("mrowgather.ew", other_wide, second, second_rows); \
  MASK_TO(wide, second_rows, other_wide);                        \
  ELEMENTWISE("msellt.ew", to, first_rows, wide)

/// Where B has got to.
struct source {
  char* at;
  long pitch, piece_pitch;
  ame_size k, tile, pack;
  ame_size square;  ///< The next tile is this one of those that the parts hold.
  int is_float;
};

INLINE void load_parts(struct source* source, int in_pieces) {
  const ame_size k = source->k, tile = source->tile;
  const long pitch = source->pitch;
  char* const b = source->at;
  if (in_pieces) {
    LOAD(part_0, 0, ((struct view){b, source->piece_pitch}));
    LOAD(part_1, 0, ((struct view){b + (long)(k - 1) * pitch, -source->piece_pitch}));
  } else {
    EACH_OF_FOUR(LOAD_PART);
  }
  source->at += unit_bytes * tile;
  source->square = 0;
}

INLINE void make_factor(struct source* source, int in_pieces) {
  const ame_size k = source->k, tile = source->tile, square = source->square++;
  if (!in_pieces) {
    EACH_OF_FOUR(TAKE_PART);
  } else if (source->pack == 1) {
    GATHER_TERMS(factor, part_0, part_1);
  } else {
    if (square == 0 && source->is_float) {  // To widen what lies between the rows might raise NV.
      ELEMENTWISE("msellt.ew", part_0, real_rows, part_0);
      ELEMENTWISE("msellt.ew", part_1, real_rows, part_1);
    }
    UNPACK(wide, part_0);
    UNPACK(other_wide, part_1);
    GATHER_TERMS(wide, wide, other_wide);
    PACK(0, wide);
  }
}

static void number_rows(const struct job* job, ame_size spread) {
  const ame_size tile = job->tile, k = job->k;
  SET_SCALAR_TYPE(ZTT_INT(32));
  MAKE_MASK(real_rows, ZTT_INT(8 * job->input_bytes), 0, spread - 1, 1);
  ROW_NUMBERS(first_rows, ZTT_INT(32));
  SET_TYPE(second_rows, ZTT_INT(32));
  WITH_SCALAR("mabsdiff.ew.x", second_rows, k - 1, first_rows);
  WITH_SCALAR("mmul.ew.x", second_rows, spread, second_rows);
  WITH_SCALAR("msub.ew.x", second_rows, tile, second_rows);
  WITH_SCALAR("mmul.ew.x", first_rows, spread * (tile + 1), first_rows);
  WITH_SCALAR("msub.ew.x", first_rows, spread * tile * k, first_rows);
}

#define KEEP_ROWS(i)                                                                 \
  tiles->at[i] = 0;                                                                  \
  if (first + (i) * tile < end) {                                                    \
    const ame_size row = min(first + (i) * tile, last_start(job->rows.lanes, tile)); \
    tiles->at[i] = tile_of_c(job, row, 0);                                           \
    LOAD_CHECKED(i, row, lines, tile_of(&job->rows, row, 0));                        \
    MASK_TO(i, wide, other_wide);                                                    \
  }

static void keep_rows(struct job* job, struct tiles* tiles, ame_size first, ame_size end) {
  const struct lines lines = lines_of(job, &job->rows);
  const ame_size tile = job->tile;
  LOAD_MASK(wide, other_wide);
  EACH_OF_FOUR(KEEP_ROWS);
  SET_TYPES("m9, m10", job->family->output_type);
}

#define SUM(i) \
  if (tiles->at[i]) ZTT("mmulacc.2d acc%0, m%0, m%1", "i"(i), "i"(factor))
#define MOVE_ON(i) \
  if (tiles->at[i]) tiles->at[i] += unit_bytes * source.tile

/// The lanes make the next tile while the array multiplies this one.
INLINE void stream(const struct job* job, struct tiles* tiles, ame_size columns, int in_pieces) {
  struct source source;
  source.at = job->columns.at;
  source.pitch = job->columns.term_step;
  source.k = job->k;
  source.tile = job->tile;
  source.pack = unit_bytes / job->input_bytes;
  source.is_float = is_float(job->family);
  if (in_pieces) {
    const ame_size spread = spread_for(job->k, job->tile);
    source.piece_pitch = piece_pitch(spread, job->tile, source.pitch);
    number_rows(job, spread);
  }
  load_parts(&source, in_pieces);
  for (ame_size made = 0;; made += source.tile) {
    if (made < columns) {
      make_factor(&source, in_pieces);
      if (source.square == source.pack && made + source.tile < columns)
        load_parts(&source, in_pieces);
    }
    if (made > 0) {
      finish(job, tiles);
      if (made == columns) return;
      EACH_OF_FOUR(MOVE_ON);
    }
    seed(job, tiles);
    EACH_OF_FOUR(SUM);
  }
}

void ame_ops_multiply_shallow(struct job* job, ame_size columns) {
  const ame_size tile = job->tile, rows = job->rows.lanes;
  struct thin thin;
  thin.row_spread = thin.column_spread = 1;
  struct tiles tiles;
  tiles.lines = lines_of_c(job);
  tiles.thin = rows < tile ? &thin : 0;
  SET_TYPES("m0, m1, m2, m3, m4, m5, m6, m7, m8, m11", job->family->input_type);
  for (ame_size first = 0, end = first_group(rows, 4, tile); first < rows;
       first = end, end += 4 * tile) {
    keep_rows(job, &tiles, first, end);
    if (tiles.thin) {
      SET_SCALAR_TYPE(ZTT_INT(32));
      ame_ops_plan_thin_output(job, &thin);
    }
    if (job->k < tile) {
      stream(job, &tiles, columns, 1);
    } else {
      stream(job, &tiles, columns, 0);
    }
  }
}
