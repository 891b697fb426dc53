#include "eval/dist/ledger.h"

#include <string.h>

#include "eval/dist/policy.h"
#include "support/index.h"
#include "support/limits.h"
#include "support/memory.h"

enum {
    NARROWEST = 2,
    FEWEST_ACCOUNTS = 8,
    KNOWN_TOTALS = 16,
    // Rounding on the way cannot know how small the sum will be, so it keeps this many bits more.
    SPARE_BITS = 512,
};

// A total that divides the common one, and their quotient as of some era.
typedef struct {
    Tally total, factor;
    uint64_t stamp;
} Divisor;

struct LedgerHistory {
    LIST(Divisor) eras; // the earlier common totals; entries past `count` keep their memory
    Divisor recent[KNOWN_TOTALS];
    uint64_t stamp; // changes with the common total, and so outdates every factor
    Tally total, product;
    size_t fixed_bits; // if not 0, the total stays 2 ^ fixed_bits and chances are rounded to it
    double roundings;
};

Ledger *ledger_new(void) {
    Ledger *ledger = NEW(Ledger);
    ledger->sums.width = NARROWEST;
    return ledger;
}

void ledger_clear(Ledger *ledger) {
    ledger->sums.count = 0;
    ledger->sums.width = NARROWEST;
    ledger->era = 0;
    ledger->quick_total = 0;
    ledger->total.size = 0;
    if (!ledger->history) return;
    ledger->history->eras.count = 0;
    ledger->history->fixed_bits = 0;
    ledger->history->roundings = 0;
}

static LedgerHistory *history_of(Ledger *ledger) {
    if (!ledger->history) ledger->history = NEW(LedgerHistory);
    return ledger->history;
}

static void set_total(Ledger *ledger, Nat total) {
    ledger->quick_total = 0;
    if (total.size == 1) {
        ledger->word_total = total.limbs[0];
        ledger->total = (Nat){&ledger->word_total, 1};
    } else {
        tally_set(&history_of(ledger)->total, total);
        ledger->total = tally_view(&ledger->history->total);
    }
    if (ledger->history) ledger->history->stamp++;
}

static void reserve_limbs(Ledger *ledger, size_t limbs) {
    if (limbs <= ledger->limb_room) return;
    size_t room = limbs + ledger->limb_room + (size_t)FEWEST_ACCOUNTS * NARROWEST;
    Limb *larger = NEW_BYTES(Limb, room);
    Weights old = ledger->sums;
    if (old.count) memcpy(larger, old.limbs, old.count * old.width * sizeof(Limb));
    ledger->sums.limbs = larger;
    ledger->limb_room = room;
}

static void open_accounts(Ledger *ledger, size_t count) {
    size_t old = ledger->sums.count;
    size_t width = ledger->sums.width;
    reserve_limbs(ledger, count * width);
    if (count > ledger->era_room) {
        size_t room = count + ledger->era_room + FEWEST_ACCOUNTS;
        uint32_t *eras = NEW_BYTES(uint32_t, room);
        if (old) memcpy(eras, ledger->eras, old * sizeof *eras);
        ledger->eras = eras;
        ledger->era_room = room;
    }
    memset(weights_at(ledger->sums, old), 0, (count - old) * width * sizeof(Limb));
    for (size_t i = old; i < count; i++) ledger->eras[i] = ledger->era;
    ledger->sums.count = count;
}

// Makes the accounts wide enough to take numbers of `size` limbs.
static void widen(Ledger *ledger, size_t size) {
    size_t old = ledger->sums.width;
    size_t width = size + 1 + old / 4;
    if (size < old) return;
    reserve_limbs(ledger, ledger->sums.count * width);
    weights_widen(&ledger->sums, width);
}

static void update_account(Ledger *ledger, size_t account) {
    if (ledger->eras[account] == ledger->era) return;
    checkpoint();
    LedgerHistory *history = ledger->history;
    Divisor *era = &history->eras.items[ledger->eras[account]];
    if (era->stamp != history->stamp) {
        tally_set_quotient(&era->factor, ledger->total, tally_view(&era->total));
        era->stamp = history->stamp;
    }
    Tally *product = &history->product;
    tally_set_product(product, weights_nat(ledger->sums, account), tally_view(&era->factor));
    widen(ledger, product->size);
    limbs_set(weights_at(ledger->sums, account), ledger->sums.width, tally_view(product));
    ledger->eras[account] = ledger->era;
}

double ledger_align(Ledger *ledger) {
    LedgerHistory *history = ledger->history;
    if (ledger->era) {
        for (size_t i = 0; i < ledger->sums.count; i++) update_account(ledger, i);
        if (ledger->sums.count) memset(ledger->eras, 0, ledger->sums.count * sizeof *ledger->eras);
        history->eras.count = ledger->era = 0;
    }
    if (!history || !history->fixed_bits) return 0;
    double moved = rounding_error(history->roundings, history->fixed_bits);
    history->roundings = 0;
    history->fixed_bits = 0;
    return moved;
}

// The accounts must be up to date.
static void round_accounts(Ledger *ledger, size_t bits) {
    if (bits >= nat_bits(ledger->total)) widen(ledger, ledger->sums.width + bits / 64 + 1);
    weights_round(ledger->sums, ledger->sums, ledger->total, bits);
    set_total(ledger, nat_power_of_two(bits));
}

static void start_era(Ledger *ledger, Nat total) {
    LedgerHistory *history = history_of(ledger);
    // Old totals are kept only while they take less room than the accounts.
    if (ledger->era > ledger->sums.count + FEWEST_ACCOUNTS) ledger_align(ledger);
    if (history->eras.count == history->eras.capacity)
        history->eras.items =
            list_grow(history->eras.items, &history->eras.capacity, sizeof(Divisor));
    tally_set(&history->eras.items[history->eras.count++].total, ledger->total);
    ledger->era++;
    set_total(ledger, total);
}

// Makes the common total a multiple of `total`, or else gives up on exactness.
static void admit_total(Ledger *ledger, Nat total) {
    LedgerHistory *history = history_of(ledger);
    Nat common = tally_set_quotient(&history->product, total, ledger->total)
                     ? total
                     : nat_lcm(ledger->total, total);
    size_t bits = policy.bits + SPARE_BITS;
    // Half, because a common factor may yet bring it within the budget.
    if (nat_bits(common) < 2 * bits ||
        !past_budget((double)ledger->sums.count, (double)nat_bits(common) / 2, false)) {
        start_era(ledger, common);
        return;
    }
    ledger_align(ledger);
    round_accounts(ledger, bits);
    history->fixed_bits = bits;
    history->roundings = (double)ledger->sums.count;
}

static bool is_fixed(const Ledger *ledger) {
    return ledger->history && ledger->history->fixed_bits;
}

// The common total over `total`, or zero if that is not whole.
static Nat factor_for(Ledger *ledger, Nat total) {
    if (ledger->total.size == 1 && total.size == 1) {
        bool divides = ledger->word_total % total.limbs[0] == 0;
        ledger->quick_factor = ledger->word_total / total.limbs[0];
        ledger->quick_total = divides ? total.limbs[0] : 0;
        return (Nat){&ledger->quick_factor, divides};
    }
    if (!nat_compare(total, ledger->total)) return NAT_ONE;
    LedgerHistory *history = history_of(ledger);
    uint64_t hash = hash_mix(total.limbs[0], total.limbs[total.size - 1] << 1);
    Divisor *known = &history->recent[hash % KNOWN_TOTALS];
    if (known->stamp != history->stamp || nat_compare(total, tally_view(&known->total))) {
        tally_set(&known->total, total);
        if (!tally_set_quotient(&known->factor, ledger->total, total)) known->factor.size = 0;
        known->stamp = history->stamp;
    }
    return tally_view(&known->factor);
}

static Nat rounded_share(Ledger *ledger, Chance chance) {
    Nat share = nat_quotient(nat_product(chance.weight, ledger->total), chance.total);
    ledger->history->roundings++;
    return share.size ? share : NAT_ONE;
}

void ledger_add_slowly(Ledger *ledger, size_t account, Chance chance) {
    if (!ledger->total.size) set_total(ledger, chance.total);
    if (account >= ledger->sums.count) open_accounts(ledger, account + 1);
    if (!chance.weight.size) return;
    Nat factor = factor_for(ledger, chance.total);
    if (!factor.size && !is_fixed(ledger)) {
        admit_total(ledger, chance.total);
        factor = factor_for(ledger, chance.total);
    }
    if (!factor.size) {
        chance.weight = rounded_share(ledger, chance);
        factor = NAT_ONE;
    }
    update_account(ledger, account);
    widen(ledger, (nat_bits(chance.weight) + nat_bits(factor) + 63) / 64);
    limbs_add_product(weights_at(ledger->sums, account), chance.weight, factor);
}

double ledger_settle(Ledger *ledger, bool is_rounded) {
    double moved = ledger_align(ledger);
    double count = (double)ledger->sums.count;
    if (ledger->total.size <= 1) return moved;
    is_rounded |= moved > 0;
    bool is_large = past_budget(count, (double)nat_bits(ledger->total), is_rounded);
    if (!is_rounded && (is_large || ledger->total.size > 2 * ledger->reduced_size)) {
        Nat total = weights_reduce(ledger->sums, ledger->total);
        if (total.limbs != ledger->total.limbs) set_total(ledger, total);
        ledger->reduced_size = total.size;
    }
    if (!past_budget(count, (double)nat_bits(ledger->total), is_rounded)) return moved;

    // The precision follows the sum, which may be rescaled to 1 later.
    size_t sum_bits = nat_bits(weights_sum(ledger->sums));
    size_t total_bits = nat_bits(ledger->total);
    size_t bits = rounded_bits(count) + (total_bits > sum_bits ? total_bits - sum_bits : 0);
    if (bits + 64 > total_bits) return moved;
    round_accounts(ledger, bits);
    return moved + rounding_error(count, bits);
}
