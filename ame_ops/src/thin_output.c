// Loads and stores of a C with fewer rows than a tile, as the accumulators see it. No store touches
// a gap between the lines of C, which may belong to someone else.
#include "copy.h"
#include "thin.h"

INLINE int has_no_gaps(const struct job* job) {
  return job->c.column_step == (long)(unit_bytes * job->rows.lanes);
}

typedef ame_i32 __attribute__((may_alias)) word;

INLINE ame_size row_of(const struct job* job, ame_size lane, ame_size spread) {
  const ame_size after = job->rows.lanes - 1 - lane;
  return lane * spread < job->tile ? lane * spread : job->tile - 1 - after * spread;
}

/// Two lines of the workspace say which row each row takes, on the way to that order.
enum order { natural_order, spread_order };

static void write_orders(const struct job* job, ame_size spread) {
  const ame_size tile = job->tile, last = job->rows.lanes - 1;
  word *natural = (word*)job->c_stage, *spread_out = natural + tile;
  for (ame_size row = 0; row < tile; ++row) {
    natural[row] = (word)row_of(job, min(row, last), spread);
    spread_out[row] = 0;
  }
  for (ame_size lane = 0, row = 0; row < tile; ++lane, row += spread) {
    spread_out[row] = (word)lane;
    spread_out[tile - 1 - row] = (word)(last - lane);
  }
}

INLINE void reorder_sums(const struct job* job, enum order order) {
  SET_TYPE(spare, ZTT_INT(32));
  LOAD(spare, 1, ((struct view){job->c_stage + order * unit_bytes * job->tile, 0}));
  ELEMENTWISE("mrowgather.ew", sums, sums, spare);
  SET_TYPE(spare, job->family->output_type);
}

void ame_ops_plan_thin_output(const struct job* job, struct thin* thin) {
  const ame_size tile = job->tile, rows = job->rows.lanes, columns = job->columns.lanes;
  const long row_step = job->c.row_step, column_step = job->c.column_step;
  thin->reorders = thin->row_spread == 1 && rows > 2 && columns > 2 * tile &&
                   column_step == unit_bytes && divides(spread_for(rows, tile), tile, row_step);
  const ame_size spread = thin->reorders ? spread_for(rows, tile) : thin->row_spread;
  if (thin->reorders) write_orders(job, spread);
  if (spread > 1 || thin->column_spread > 1) {
    ROW_NUMBERS(reversal, ZTT_INT(32));
    WITH_SCALAR("mxor.ew.x", reversal, tile - 1, reversal);
  }
  MAKE_MASK(output_mask, ZTT_INT(32), 0, spread > 1 ? spread - 1 : -1UL, spread > 1 ? 1 : rows);
  thin->load = thin->store = staged;
  thin->overrun_end = 0;
  if (columns < tile) return;
  if (column_step == unit_bytes) {
    thin->load = rows == 1                                       ? one_line
                 : spread > 1 && divides(spread, tile, row_step) ? in_pieces
                                                                 : each_line;
    thin->piece_pitch = piece_pitch(spread, tile, row_step);
    thin->last_row = (long)(rows - 1) * row_step;
    // Between its rows, a piece must meet only other columns of C.
    const int is_safe = row_step == (long)(unit_bytes * columns) && columns >= spread * tile;
    const int pays = rows > (thin->reorders ? 7 : 3);
    thin->store = thin->load == in_pieces && is_safe && pays ? in_pieces : each_line;
  } else if (row_step == unit_bytes && column_step > 0 && spread == 1) {
    const long span = tile_of_c(job, rows, columns - 1) - job->c.at;
    const long reach = (long)tile * (column_step + unit_bytes);
    thin->overrun_end = job->c.at + (span >= reach ? span - reach + 1 : 0);
    thin->load = overrunning;
    if (has_no_gaps(job)) thin->store = overrunning;
    FILL_WITH_NANS(output_nans, job->family->output_type);
  }
}

/// The second piece is taken backwards from the last row, since only there is its base aligned.
INLINE struct view piece_of(const struct thin* thin, char* tile, int is_second) {
  return is_second ? (struct view){tile + thin->last_row, -thin->piece_pitch}
                   : (struct view){tile, thin->piece_pitch};
}

INLINE ame_size piece_lanes(const struct job* job, ame_size lanes, ame_size spread) {
  return spread == 1 ? min(lanes, job->tile) : job->tile / spread;
}

/// Copies one piece of the rows by one of the columns, between C and the workspace.
static void copy_part(const struct job* job, const struct thin* thin, char* tile,
                      ame_size row_piece, ame_size column_piece, int is_store) {
  const ame_size rows = piece_lanes(job, job->rows.lanes, thin->row_spread);
  const ame_size columns = piece_lanes(job, job->columns.lanes, thin->column_spread);
  const long row_step = job->c.row_step, column_step = job->c.column_step;
  const ame_size pitch = thin->row_spread * job->tile, step = thin->column_spread;
  tile += (long)(row_piece * (job->rows.lanes - rows)) * row_step +
          (long)(column_piece * (job->columns.lanes - columns)) * column_step;
  word* copy = (word*)job->c_stage + row_piece * (pitch - job->tile) + column_piece * (step - 1);
  if (thin->load == each_line) {
    ame_ops_copy_lines(job, (struct view){(char*)copy, (long)(pitch * unit_bytes)},
                       (struct view){tile, row_step}, rows, unit_bytes * job->tile);
    return;
  }
  for (ame_size row = 0; row < rows; ++row, tile += row_step, copy += pitch) {
    if (is_store) {
      for (ame_size i = 0; i < columns; ++i)
        *(word*)(tile + (long)i * column_step) = copy[i * step];
    } else {
      for (ame_size i = 0; i < columns; ++i)
        copy[i * step] = *(word*)(tile + (long)i * column_step);
    }
  }
}

/// Either way, the workspace starts as a copy of the register.
static __attribute__((noinline)) void move_staged(const struct job* job, const struct thin* thin,
                                                  char* tile, int is_store) {
  ZTT("mss.rm m%0, %1", "i"(sums), "r"(job->c_stage));
  for (ame_size row_piece = 0; row_piece < min(thin->row_spread, 2); ++row_piece) {
    for (ame_size column_piece = 0; column_piece < min(thin->column_spread, 2); ++column_piece) {
      copy_part(job, thin, tile, row_piece, column_piece, is_store);
    }
  }
  if (!is_store) ZTT("mls.rm m%0, %1", "i"(sums), "r"(job->c_stage));
}

void ame_ops_load_thin_output(const struct job* job, const struct thin* thin, char* tile) {
  const enum route route = thin->load;
  if (route == one_line) {
    LOAD(sums, 0, ((struct view){tile, 0}));
    return;
  }
  // Near the end of C, a tile overruns in the workspace instead.
  if (thin->store == overrunning) {
    ame_ops_copy_span(job, job->c_stage, tile, job->tile * job->c.column_step);
    LOAD(sums, 1, ((struct view){job->c_stage, job->c.column_step}));
    ELEMENTWISE("mcmovge.ew", sums, output_mask, output_nans);
    return;
  }
  FILL_WITH_NANS(sums, job->family->output_type);
  if (route == in_pieces) {
    LOAD(spare, 0, piece_of(thin, tile, 1));
    MASK_TO(sums, output_mask, spare);
    LOAD(spare, 0, piece_of(thin, tile, 0));
    REVERSE_ROWS(sums);
    MASK_TO(sums, output_mask, spare);
    if (thin->reorders) reorder_sums(job, natural_order);
  } else {
    move_staged(job, thin, tile, 0);
  }
}

/// Between its rows, a piece writes back other elements of C as it found them.
INLINE void store_pieces(const struct thin* thin, char* tile) {
  const struct view first = piece_of(thin, tile, 0), second = piece_of(thin, tile, 1);
  LOAD(spare, 0, first);
  LOAD(piece, 0, second);
  MASK_TO(spare, output_mask, sums);
  STORE(spare, 0, first);
  REVERSE_ROWS(sums);
  MASK_TO(piece, output_mask, sums);
  STORE(piece, 0, second);
}

/// With a pitch of 0, a store writes one line.
INLINE void store_lines(const struct job* job, const struct thin* thin, char* tile) {
  for (ame_size lane = 0; lane < job->rows.lanes; ++lane, tile += job->c.row_step) {
    const ame_size row = row_of(job, lane, thin->row_spread);
    if (lane % 2 == 0) {
      WITH_SCALAR("mrowbcast.ew.x", spare, row, sums);
      STORE(spare, 0, ((struct view){tile, 0}));
    } else {
      WITH_SCALAR("mrowbcast.ew.x", piece, row, sums);
      STORE(piece, 0, ((struct view){tile, 0}));
    }
  }
}

void ame_ops_store_thin_output(const struct job* job, const struct thin* thin, char* tile) {
  const enum route route = thin->store;
  if (route == overrunning) {
    STORE(sums, 1, ((struct view){job->c_stage, job->c.column_step}));
    ame_ops_copy_span(job, tile, job->c_stage, job->tile * job->c.column_step);
  } else if (route == staged) {
    move_staged(job, thin, tile, 1);
  } else {
    SET_TYPE(piece, job->family->output_type);
    if (route == in_pieces) {
      if (thin->reorders) reorder_sums(job, spread_order);
      store_pieces(thin, tile);
    } else {
      store_lines(job, thin, tile);
    }
    SET_TYPE(piece, job->family->input_type);
  }
}
