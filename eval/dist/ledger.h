// Numbered accounts that each add up chances, over one common total.
//
// The total grows when a chance arrives whose own total does not divide it. An account is brought
// up to date only when it is touched, so many different totals do not cost many passes.
#ifndef EVAL_DIST_LEDGER_H
#define EVAL_DIST_LEDGER_H

#include "eval/dist/natural.h"

typedef struct Ledger Ledger;

Ledger *ledger_new(void);

// Empties it, and keeps its memory for the next use.
void ledger_clear(Ledger *ledger);

// Accounts start at zero and are numbered from 0, without large gaps. The chance is copied.
void ledger_add(Ledger *ledger, size_t account, Chance chance);

// Brings every account up to date and, past the size budget, rounds them, none to zero. Returns
// the sum of what rounding moved.
double ledger_settle(Ledger *ledger, bool is_rounded);

// An account of a settled ledger, valid until the ledger changes.
Chance ledger_chance(const Ledger *ledger, size_t account);

#endif
