// Choosing what to hide, learning what will be asked, and forgetting the rest.
#include "eval/machine/hidden.h"

#include "eval/dist/policy.h"
#include "eval/machine/calls.h"
#include "eval/machine/forks.h"
#include "eval/pools.h"
#include "support/limits.h"

enum {
    PROBES = 6,
    MOST_PASSES = 12,
    CASES_PER_BRANCH = 8, // so that a failed try adds little to plain listing
    FREE_BRANCHES = 100,
    MOST_HIDDEN_FACES = 1 << 22,
};

double fewest_cases_to_hide = 400;

static Diagnostic giving_up = {.severity = SEVERITY_INTERRUPT};

void stop_hiding(void) {
    fail_with(&giving_up);
}

static void set_moment(Clock *clock, Moment moment) {
    PUSH(*clock, moment.question);
    PUSH(*clock, moment.step);
    PUSH(*clock, moment.detail);
}

void note_need(Hiding *hiding, Needs *needs, int32_t item, Moment moment) {
    size_t length = hiding->now.count;
    set_moment(&hiding->now, moment);
    const Clock *noted = needs->latest[item];
    if (!noted || clock_order(noted, &hiding->now) < 0) {
        const Clock *forgetting = hiding->latest_forgetting;
        if (forgetting && (!noted || clock_order(noted, forgetting) < 0)) hiding->is_probing = true;
        needs->latest[item] = clock_copy(&hiding->now);
        if (item < needs->first || !needs->end) needs->first = item;
        if (item >= needs->end) needs->end = item + 1;
        hiding->lessons++;
    }
    hiding->now.count = length;
}

typedef struct Horizon {
    uint64_t lessons;
    bool has_forgotten;
    Wanted wanted[]; // for each secret
} Horizon;

static bool is_needed(const Needs *needs, int32_t item, const Clock *clock) {
    return needs->latest[item] && clock_order(needs->latest[item], clock) >= 0;
}

static Horizon *horizon_at(const Hiding *hiding, Station *station) {
    if (station->horizon && station->horizon->lessons == hiding->lessons) return station->horizon;
    Horizon *horizon = allocate(1, sizeof(Horizon) + hiding->secrets.count * sizeof(Wanted));
    horizon->lessons = hiding->lessons;
    for (size_t i = 0; i < hiding->secrets.count; i++) {
        const Secret *secret = hiding->secrets.items[i];
        for (int32_t face = secret->faces.first; face < secret->faces.end; face++)
            if (is_needed(&secret->faces, face, &station->clock))
                PUSH(horizon->wanted[i].faces, face);
        for (int32_t at = secret->positions.first; at < secret->positions.end; at++)
            if (is_needed(&secret->positions, at, &station->clock))
                PUSH(horizon->wanted[i].positions, at);
    }
    return station->horizon = horizon;
}

static bool is_held(const Secret *secret, const Path *path, const Slots *kept) {
    FOR_EACH (slot, *kept) {
        const Object *held = path->slots[*slot].object;
        if (held == &secret->handles[0].head || held == &secret->handles[1].head) return true;
    }
    return false;
}

static void forget(Hiding *hiding, Station *station, Path *path) {
    for (size_t i = 0; i < hiding->secrets.count; i++) {
        const Secret *secret = hiding->secrets.items[i];
        Value *slot = &path->slots[FIRST_SIGHT_SLOT + i];
        Sight sight = (Sight)value_small(*slot);
        if (!sight) continue;
        if (!is_held(secret, path, &station->kept)) {
            *slot = small_value(0);
        } else if (!secret->is_number) {
            Horizon *horizon = horizon_at(hiding, station);
            *slot = small_value(reveal_forget(secret->reveal, sight, &horizon->wanted[i]));
            if (value_small(*slot) == sight || horizon->has_forgotten) continue;
            horizon->has_forgotten = true;
            if (!hiding->latest_forgetting ||
                clock_order(hiding->latest_forgetting, &station->clock) < 0)
                hiding->latest_forgetting = clock_copy(&station->clock);
        }
    }
}

// Whether so many paths have come, and so few have merged, that the rest had better go straight on.
static bool is_futile(const Hiding *hiding, const Station *station) {
    enum { TRIAL = 256, SHARE_OF_CASES = 64 };
    size_t states = station->states.starts.count;
    return states > TRIAL && states * 8 > station->arrivals * 7 &&
           (states > MAX_STATES / 10 || (double)states > hiding->cases / SHARE_OF_CASES);
}

bool waits_to_reveal(Run *run, Path *path, Moment moment, const Secret *secret) {
    Hiding *hiding = run->hiding;
    bool has_waited = path->has_waited;
    path->has_waited = false;
    if (has_waited || hiding->is_probing || !run->has_forked) return false;
    clock_read(&hiding->now, path, false);
    set_moment(&hiding->now, moment);
    Station *station = station_for(run, path, &hiding->now);
    if (secret->is_number && is_futile(hiding, station)) return false;
    forget(hiding, station, path);
    station_admit(station, path);
    return true;
}

static Secret *secret_new(const CallKey *call, size_t parameter) {
    const Die *die = as_die(call->inputs[parameter]);
    bool is_number = taking_of(call->function, parameter) == AS_OUTCOMES;
    DiePool dice = die_pool(is_number ? as_die(die_of_faces(die_faces(die), NO_VALUE)) : die);
    double bits = 0;
    for (size_t kind = 0; kind < dice.pool.kinds; kind++) {
        const Dist *faces = dice.pool.dice[kind].die;
        if (faces->count > MOST_HIDDEN_FACES) return NULL;
        bits += (double)dice.pool.dice[kind].count * (double)nat_bits(faces->total);
    }
    if (dice.labels || dice.are_fractions || !pool_size(&dice.pool) ||
        (!is_number && bits > MAX_EXACT_BITS) ||
        call->function->signature->parameters.items[parameter].type == TYPE_FRACTION)
        return NULL;
    Secret *secret = NEW(Secret);
    *secret = (Secret){.parameter = parameter,
                       .is_number = is_number,
                       .pool = dice.pool,
                       .size = (int32_t)pool_size(&dice.pool)};
    return secret;
}

static void ready_secret(Secret *secret, size_t number) {
    for (size_t i = 0; i < COUNT_OF(secret->handles); i++)
        secret->handles[i] = (Hidden){{KIND_HIDDEN, 0}, number, i};
    if (secret->reveal) return;
    secret->reveal = reveal_new(&secret->pool);
    if (secret->is_number) return;
    secret->faces.latest = NEW_ARRAY(const Clock *, (size_t)reveal_face_count(secret->reveal) + 1);
    secret->positions.latest = NEW_ARRAY(const Clock *, (size_t)secret->size);
}

typedef struct {
    Machine *machine;
    const CallKey *call;
    Hiding hiding;
    Value result;
} Pass;

static void run_pass(void *context) {
    Pass *pass = context;
    Hiding *hiding = &pass->hiding;
    Run run;
    Path path;
    begin_run(&run, &path, pass->machine, pass->call, FIRST_SIGHT_SLOT + hiding->secrets.count);
    run.hiding = hiding;
    path.slots[STEP_SLOT] = path.slots[PARTIAL_SLOT] = path.slots[LEFT_SLOT] = NO_VALUE;
    Nat total = NAT_ONE;
    for (size_t i = 0; i < hiding->secrets.count; i++) {
        Secret *secret = hiding->secrets.items[i];
        ready_secret(secret, i);
        path.slots[FIRST_SIGHT_SLOT + i] = small_value(0);
        path_slots(&path)[(size_t)run.root.function->temporaries + secret->parameter] =
            object_value(&secret->handles[run.settings->lowest_first]);
        total = nat_product(total, pool_total(&secret->pool));
        run.error += pool_error(&secret->pool, &run.is_partial);
    }
    // Every later weight then counts whole rolls, so no fork needs a larger total.
    path.chance = (Chance){total, total};
    run.has_forked = true;
    expand_arguments(&run, &path);
    serve_stations(&run);
    if (!hiding->is_probing) pass->result = run_result(&run, pass->call);
    end_run(&run);
}

// False if hiding is to be given up.
static bool try_pass(Pass *pass, bool is_probe) {
    Machine *machine = pass->machine;
    Run *run = machine->run;
    size_t levels = machine->levels_in_use;
    pass->hiding.is_probing = is_probe;
    pass->hiding.probe_steps = 0;
    pass->hiding.latest_forgetting = NULL;
    Diagnostic *failure = attempt(run_pass, pass);
    machine->run = run;
    machine->levels_in_use = levels;
    // A probe may meet an error that no real roll can.
    bool is_excused = failure && failure->severity == SEVERITY_ERROR && pass->hiding.is_probing;
    if (failure && failure != &giving_up && !is_excused) fail_with(failure);
    return failure != &giving_up;
}

static bool has_roll(const Hiding *hiding) {
    FOR_EACH (secret, hiding->secrets)
        if (!(*secret)->is_number) return true;
    return false;
}

// Rolls that the function mostly needs in full are better listed.
static bool learn_from_probes(Pass *pass) {
    Hiding *hiding = &pass->hiding;
    hiding->random = random_start(0, 0);
    for (int probe = 0; probe < PROBES; probe++)
        if (!try_pass(pass, true)) return false;
    size_t kept = 0;
    FOR_EACH (secret, hiding->secrets)
        if (2 * (*secret)->exposures <= PROBES) hiding->secrets.items[kept++] = *secret;
    hiding->secrets.count = kept;
    return kept > 0;
}

static double case_count(const CallKey *call) {
    double cases = 1;
    for (size_t i = 0; i < call->function->signature->parameters.count; i++) {
        if (value_kind(call->inputs[i]) != KIND_DIE || taking_of(call->function, i) == AS_WHOLE)
            continue;
        const Die *die = as_die(call->inputs[i]);
        if (taking_of(call->function, i) == AS_OUTCOMES || die_size(die) == 1) {
            cases *= (double)die_faces(die).dist->count;
        } else {
            DiePool dice = die_pool(die);
            cases *= pool_roll_count(&dice.pool);
        }
    }
    return cases;
}

Value evaluate_with_hiding(Machine *machine, const CallKey *call) {
    Function *function = call->function;
    if (policy.plain || function->has_chance || function->has_print) return NO_VALUE;
    double cases = case_count(call);
    if (cases < fewest_cases_to_hide || cases < 4 * function->hiding_failed_at) return NO_VALUE;

    Pass pass = {machine,
                 call,
                 {.cases = cases, .branches_left = cases / CASES_PER_BRANCH + FREE_BRANCHES},
                 NO_VALUE};
    if (fewest_cases_to_hide == 0) pass.hiding.branches_left = MAX_STATES;
    for (size_t i = 0; i < function->signature->parameters.count; i++) {
        bool is_rolled =
            value_kind(call->inputs[i]) == KIND_DIE && taking_of(function, i) != AS_WHOLE;
        Secret *secret = is_rolled ? secret_new(call, i) : NULL;
        if (secret) PUSH(pass.hiding.secrets, secret);
    }
    if (!pass.hiding.secrets.count) return NO_VALUE;
    bool is_hopeful = !has_roll(&pass.hiding) || learn_from_probes(&pass);
    for (int passes = 0; is_hopeful && !pass.result.bits && passes < MOST_PASSES; passes++)
        is_hopeful = try_pass(&pass, false);
    if (!pass.result.bits) function->hiding_failed_at = cases;
    return pass.result;
}
