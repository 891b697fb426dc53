// Numbered accounts that each add up chances, over one common total.
//
// The total grows when a chance arrives whose own total does not divide it. An account is brought
// up to date only when it is touched, so many different totals do not cost many passes.
#ifndef EVAL_DIST_LEDGER_H
#define EVAL_DIST_LEDGER_H

#include "eval/dist/weights.h"

typedef struct LedgerHistory LedgerHistory;

// The fields are private. They are here so that the commonest addition can be inlined.
typedef struct Ledger {
    Weights sums;      // each has a limb to spare, for carries
    uint32_t *eras;    // for each account, which of the successive totals it is over
    uint32_t era;      // the present one
    Limb quick_total;  // the last chance's total, if it and its factor are words; else 0
    Limb quick_factor; // the common total over that
    Nat total;         // zero until a chance arrives
    size_t limb_room, era_room;
    size_t reduced_size;    // of the total, when a common factor was last looked for
    LedgerHistory *history; // NULL until the total has grown, or is long
    Limb word_total;        // holds the total while it is one word
} Ledger;

Ledger *ledger_new(void);

// Empties it, and keeps its memory for the next use.
void ledger_clear(Ledger *ledger);

void ledger_add_slowly(Ledger *ledger, size_t account, Chance chance);

// Accounts start at zero and are numbered from 0, without large gaps. The chance is copied.
static inline void ledger_add(Ledger *ledger, size_t account, Chance chance) {
    Limb share = 0;
    if (chance.total.size == 1 && chance.total.limbs[0] == ledger->quick_total &&
        chance.weight.size == 1 && account < ledger->sums.count &&
        ledger->eras[account] == ledger->era &&
        !__builtin_mul_overflow(chance.weight.limbs[0], ledger->quick_factor, &share))
        limbs_carry(weights_at(ledger->sums, account), share);
    else
        ledger_add_slowly(ledger, account, chance);
}

// Brings every account up to date and, past the size budget, rounds them, none to zero. Returns
// the sum of what rounding moved.
double ledger_settle(Ledger *ledger, bool is_rounded);

// An account of a settled ledger, valid until the ledger changes.
static inline Chance ledger_chance(const Ledger *ledger, size_t account) {
    if (account >= ledger->sums.count)
        return (Chance){{NULL, 0}, ledger->total.size ? ledger->total : NAT_ONE};
    return (Chance){weights_nat(ledger->sums, account), ledger->total};
}

// Brings every account up to date, and no more. Returns what rounding has moved on the way, which
// it does only when the totals have no common multiple of a bearable size.
double ledger_align(Ledger *ledger);

#endif
