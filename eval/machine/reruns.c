#include "eval/machine/reruns.h"

#include <math.h>

#include "eval/dist/policy.h"
#include "eval/machine/recount.h"
#include "eval/number.h"

#define LARGEST_ERROR 1e-15
#define LARGEST_TAIL_SHARE 1e-9

static bool has_open_tail(Faces faces) {
    return faces_are_numbers(faces) && !(faces.dist->least.is_known && faces.dist->most.is_known);
}

// About what the cut tail would add to the mean of |outcome|^power, as a share of that mean.
static double tail_share(Faces faces, int power) {
    if (!has_open_tail(faces)) return 0;
    const Dist *dist = faces.dist;
    double mean = 0, furthest = 0;
    for (size_t i = 0; i < dist->count; i++) {
        double size = pow(fabs(number_as_double(faces_outcome(faces, i))), power);
        mean += size * nat_ratio(dist_weight(dist, i), dist->total);
        furthest = fmax(furthest, size);
    }
    return isfinite(mean) ? furthest * dist->error / fmax(mean, 1) : 1;
}

static bool needs_longer_run(Faces faces, uint64_t work) {
    enum { FEW_OUTCOMES = 1000, LITTLE_WORK = 1000000 };
    const Dist *dist = faces.dist;
    if (dist->error > LARGEST_ERROR) return true;
    if (dist->count > FEW_OUTCOMES || work > LITTLE_WORK || !has_open_tail(faces)) return false;
    // Outcomes of one sign mostly have one true end, which may only have been too unlikely to see.
    bool has_one_sign = number_as_double(faces_outcome(faces, 0)) *
                            number_as_double(faces_outcome(faces, dist->count - 1)) >=
                        0;
    bool may_have_missed_an_end =
        dist->count > 1 && has_one_sign && !dist->least.is_known && !dist->most.is_known;
    return may_have_missed_an_end || tail_share(faces, 1) > LARGEST_TAIL_SHARE;
}

// The cut tail may still matter to the mean or the deviation.
static void notice_heavy_tail(Results *results, size_t output, Span place) {
    Faces faces = results->outputs.items[output].faces;
    if (tail_share(faces, 2) <= sqrt(LARGEST_TAIL_SHARE)) return;
    const char *statistics =
        tail_share(faces, 1) > sqrt(LARGEST_TAIL_SHARE) ? "mean and deviation" : "deviation";
    PUSH(results->notices, diagnostic_new(SEVERITY_NOTICE, place,
                                          "this grows so fast in its unlikely tail that its true "
                                          "%s may be far larger, or infinite",
                                          statistics));
}

typedef struct {
    const Program *program;
    Machine *machine;
    Results results;
    Outputs outputs;
    Definitions definitions; // at its end
    Diagnostic *failure;
} Try;

static void run_try(void *context) {
    Try *try = context;
    failure_locate_with(machine_locate, try->machine);
    run_program(try->machine, try->program, &try->outputs);
}

// Runs on a new machine like `model`, and adds to a copy of its results.
static Try *try_program(const Machine *model, const Program *program, bool is_quiet) {
    Try *try = NEW(Try);
    try->program = program;
    try->machine = machine_new(model->options, model->vocabulary, model->settings);
    try->machine->results = &try->results;
    try->machine->is_quiet = is_quiet;
    try->results = *model->results;
    try->results.outputs = (Results){0}.outputs;
    FOR_EACH (output, model->results->outputs) PUSH(try->results.outputs, *output);
    bindings_restore(program->bindings, program->definitions);
    try->failure = attempt(run_try, try);
    try->definitions = bindings_now(program->bindings);
    return try;
}

static bool is_too_rough(const Try *try) {
    if (try->failure) return try->machine->wants_longer_tail;
    size_t count = try->results.outputs.count;
    for (size_t i = count - try->outputs.makers.count; i < count; i++)
        if (needs_longer_run(try->results.outputs.items[i].faces, try->machine->work)) return true;
    return false;
}

// A further run that meets a limit leaves the answer as it was.
static bool is_out_of_reach(const Try *further) {
    return further->failure && further->failure->severity == SEVERITY_LIMIT;
}

static void require_success(const Try *try) {
    if (is_out_of_reach(try))
        diagnostic_help(
            try->failure,
            "if there are too many cases to count, `--simulate 100000` can estimate the outputs",
            NULL);
    if (try->failure) fail_with(try->failure);
}

void run_exactly(Machine *machine, const Program *program, Outputs *outputs) {
    enum { MOST_RERUNS = 3 };
    Try *best = try_program(machine, program, false);
    for (int reruns = 0; reruns < MOST_RERUNS && is_too_rough(best); reruns++) {
        policy.bits *= 2;
        policy.cutoff *= policy.cutoff;
        Try *finer = try_program(machine, program, true);
        if (is_out_of_reach(finer)) break;
        best = finer;
    }
    require_success(best);
    if (best->outputs.endless_counters.count &&
        drop_counted_outputs(program->code, &best->outputs, &best->results)) {
        const Try *uncounted = try_program(machine, program, true);
        if (!is_out_of_reach(uncounted)) {
            require_success(uncounted);
            adopt_exact_outputs(&best->results, &best->outputs, &uncounted->results,
                                &uncounted->outputs);
        }
    }
    for (size_t i = 0; i < best->outputs.makers.count; i++)
        notice_heavy_tail(&best->results, machine->results->outputs.count + i,
                          best->outputs.makers.items[i]->origin->span);
    bindings_restore(program->bindings, best->definitions);
    *machine->results = best->results;
    machine->settings = best->machine->settings;
    machine->surprises = best->machine->surprises;
    *outputs = best->outputs;
}
