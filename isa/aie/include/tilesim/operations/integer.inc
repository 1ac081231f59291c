OPERATION(put_cascade, not_modelled, ordered, mixes, on(st, 1, assumed), on(st, 1, assumed))
