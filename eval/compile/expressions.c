#include <string.h>

#include "eval/compile/compiler.h"
#include "eval/number.h"
#include "eval/operators.h"

static const unsigned binary_opcodes[] = {
    [BINARY_ADD] = OP_ADD,
    [BINARY_SUBTRACT] = OP_SUBTRACT,
    [BINARY_MULTIPLY] = OP_MULTIPLY,
    [BINARY_DIVIDE] = OP_DIVIDE,
    [BINARY_REMAINDER] = OP_REMAINDER,
    [BINARY_POWER] = OP_POWER,
    [BINARY_EQUAL] = OP_EQUAL,
    [BINARY_UNEQUAL] = OP_UNEQUAL,
    [BINARY_LESS] = OP_LESS,
    [BINARY_AT_MOST] = OP_AT_MOST,
    [BINARY_GREATER] = OP_GREATER,
    [BINARY_AT_LEAST] = OP_AT_LEAST,
    [BINARY_AND] = OP_AND,
    [BINARY_OR] = OP_OR,
    [BINARY_DICE] = DO_DICE,
    [BINARY_AT] = DO_AT,
    [BINARY_REPEAT] = DO_REPEAT,
};

static const unsigned unary_opcodes[] = {
    [UNARY_PLUS] = DO_MOVE,     [UNARY_MINUS] = DO_NEGATE, [UNARY_NOT] = DO_NOT,
    [UNARY_LENGTH] = DO_LENGTH, [UNARY_DIE] = DO_DIE,
};

// Whether it is + - * / on whole literals alone.
static bool is_literal_arithmetic(const Expr *expr, bool *divides) {
    if (expr->kind == EXPR_NUMBER) return !strchr(expr->number, '.');
    if (expr->kind == EXPR_UNARY)
        return expr->unary.op <= UNARY_MINUS && is_literal_arithmetic(expr->unary.operand, divides);
    if (expr->kind != EXPR_BINARY || expr->binary.op > BINARY_DIVIDE) return false;
    *divides |= expr->binary.op == BINARY_DIVIDE;
    return is_literal_arithmetic(expr->binary.right, divides) &&
           is_literal_arithmetic(expr->binary.left, divides);
}

static Value as_fraction(const Expr *expr) {
    if (expr->kind == EXPR_NUMBER) return number_as_fraction(number_read(expr->number));
    if (expr->kind == EXPR_UNARY)
        return number_apply(expr->unary.op == UNARY_MINUS ? OP_SUBTRACT : OP_ADD, small_value(0),
                            as_fraction(expr->unary.operand));
    return number_apply((Operator)binary_opcodes[expr->binary.op], as_fraction(expr->binary.left),
                        as_fraction(expr->binary.right));
}

// What a quotient of literals, such as 3/2, comes to if it does not truncate. Otherwise NO_VALUE.
static Value exact_reading(const Expr *expr) {
    bool divides = false;
    return is_literal_arithmetic(expr, &divides) && divides ? as_fraction(expr) : NO_VALUE;
}

static const Value *exact_readings(const Expr *const *operands, size_t count) {
    Value *readings = NULL;
    for (size_t i = 0; i < count; i++) {
        Value reading = exact_reading(operands[i]);
        if (!reading.bits) continue;
        if (!readings) readings = NEW_ARRAY(Value, count);
        readings[i] = reading;
    }
    return readings;
}

bool is_closed(const Expr *expr) {
    switch (expr->kind) {
    case EXPR_VARIABLE:
    case EXPR_CALL: return false;
    case EXPR_BINARY:
        return expr->binary.op != BINARY_AT && is_closed(expr->binary.right) &&
               is_closed(expr->binary.left);
    case EXPR_UNARY: return is_closed(expr->unary.operand);
    default: break;
    }
    Exprs parts = expr_parts(expr);
    FOR_EACH (part, parts)
        if (!is_closed(*part)) return false;
    return true;
}

// The value of a number or a text that stands as it is written. Otherwise NO_VALUE.
static Value literal_value(const Expr *expr) {
    if (expr->kind == EXPR_NUMBER) return number_read(expr->number);
    if (expr->kind != EXPR_TEXT || expr->text.count > 1) return NO_VALUE;
    if (!expr->text.count) return text_value("");
    return expr->text.items->inserted ? NO_VALUE : text_value(expr->text.items->text);
}

void compile_constant(Compiler *compiler, Value constant, Slot to) {
    compiler->function->may_make_fractions |= value_is_fractional(constant);
    emit(compiler, DO_CONSTANT, to, NO_SLOT, NULL)->constant = constant;
}

Slot compile_operand(Compiler *compiler, const Expr *expr) {
    if (expr->kind == EXPR_VARIABLE) return local_slot(compiler->function, expr->variable);
    Slot slot = reserve(compiler, 1);
    compile_into(compiler, expr, slot);
    return slot;
}

static void compile_binary(Compiler *compiler, const Expr *expr, Slot to) {
    const Expr *operands[] = {expr->binary.left, expr->binary.right};
    // A left operand can wait in the destination, unless that is a variable which may be read.
    Slot a = to;
    if (to < FIRST_LOCAL && operands[0]->kind != EXPR_VARIABLE)
        compile_into(compiler, operands[0], to);
    else
        a = compile_operand(compiler, operands[0]);
    Value constant = literal_value(operands[1]);
    compiler->function->may_make_fractions |= value_is_fractional(constant);
    Slot b = constant.bits ? NO_SLOT : compile_operand(compiler, operands[1]);
    Instruction *instruction = emit(compiler, binary_opcodes[expr->binary.op], to, a, expr);
    instruction->b = b;
    instruction->constant = constant;
    bool divides = false;
    if (instruction->opcode < DO_DICE && !is_literal_arithmetic(expr, &divides))
        instruction->origin->exact = exact_readings(operands, 2);
}

static void compile_element(Compiler *compiler, const Expr *whole, Element element, Slot to) {
    Slot in_use = compiler->temporaries;
    compile_into(compiler, element.first, to);
    if (element.last) {
        Slot last = compile_operand(compiler, element.last);
        emit(compiler, DO_RANGE, to, to, whole)->b = last;
    }
    if (element.times) {
        Slot times = compile_operand(compiler, element.times);
        emit(compiler, DO_TIMES, to, to, whole)->b = times;
    }
    compiler->temporaries = in_use;
}

static Instruction *emit_gathering(Compiler *compiler, Opcode opcode, Slot to, Slot first,
                                   const Expr *expr) {
    Instruction *instruction = emit(compiler, opcode, to, first, expr);
    instruction->count = compiler->temporaries - first;
    return instruction;
}

static void compile_sequence(Compiler *compiler, const Expr *expr, Slot to) {
    Slot first = compiler->temporaries;
    FOR_EACH (element, expr->sequence)
        compile_element(compiler, expr, *element, reserve(compiler, 1));
    emit_gathering(compiler, DO_SEQUENCE, to, first, expr);
}

static void compile_record(Compiler *compiler, const Expr *expr, Slot to) {
    Symbols names = {0};
    FOR_EACH (field, expr->record) PUSH(names, field->name);
    const Shape *shape = shape_of(names.items, names.count);
    Slot first = reserve(compiler, names.count);
    FOR_EACH (field, expr->record)
        compile_exact_into(compiler, field->value, first + (Slot)shape_find(shape, field->name));
    emit_gathering(compiler, DO_RECORD, to, first, expr)->shape = shape;
}

static void compile_text(Compiler *compiler, const Expr *expr, Slot to) {
    Slot first = compiler->temporaries;
    FOR_EACH (piece, expr->text)
        if (piece->inserted) compile_into(compiler, piece->inserted, reserve(compiler, 1));
    emit_gathering(compiler, DO_TEXT, to, first, expr);
}

static void compile_call(Compiler *compiler, const Expr *expr, Slot to) {
    Slot first = compiler->temporaries;
    FOR_EACH (argument, expr->call.arguments)
        compile_into(compiler, *argument, reserve(compiler, 1));
    Site *site = NEW(Site);
    site->name = expr->call.name;
    if (compiler->bindings && !expr->call.is_spelling)
        site->binding = binding_for(compiler->bindings, site->name);
    Instruction *call = emit_gathering(compiler, DO_CALL, to, first, expr);
    call->site = site;
    call->origin->exact = exact_readings(expr->call.arguments.items, expr->call.arguments.count);
}

static void compile_remembered(Compiler *compiler, const Expr *expr, Slot to) {
    int32_t recall = next_address(compiler);
    emit(compiler, DO_RECALL, to, NO_SLOT, expr);
    compiler->is_remembered = true;
    compile_into(compiler, expr, to);
    compiler->is_remembered = false;
    int32_t distance = recall - next_address(compiler);
    emit(compiler, DO_REMEMBER, NO_SLOT, to, expr)->jump = distance;
    land(compiler, recall);
}

static void compile_compound(Compiler *compiler, const Expr *expr, Slot to) {
    switch (expr->kind) {
    case EXPR_BINARY: compile_binary(compiler, expr, to); break;
    case EXPR_SEQUENCE: compile_sequence(compiler, expr, to); break;
    case EXPR_RECORD: compile_record(compiler, expr, to); break;
    case EXPR_TEXT: compile_text(compiler, expr, to); break;
    case EXPR_CALL: compile_call(compiler, expr, to); break;
    case EXPR_UNARY:
        emit(compiler, unary_opcodes[expr->unary.op], to,
             compile_operand(compiler, expr->unary.operand), expr);
        break;
    case EXPR_FIELD:
        emit(compiler, DO_FIELD, to, compile_operand(compiler, expr->field.record), expr)->field =
            expr->field.name;
        break;
    default: emit(compiler, DO_MOVE, to, compile_operand(compiler, expr), expr);
    }
}

void compile_into(Compiler *compiler, const Expr *expr, Slot to) {
    Slot in_use = compiler->temporaries;
    Value literal = literal_value(expr);
    if (literal.bits)
        compile_constant(compiler, literal, to);
    else if (!compiler->is_remembered && is_closed(expr))
        compile_remembered(compiler, expr, to);
    else
        compile_compound(compiler, expr, to);
    compiler->temporaries = in_use;
}

void compile_exact_into(Compiler *compiler, const Expr *expr, Slot to) {
    Value exact = exact_reading(expr);
    if (exact.bits)
        compile_constant(compiler, exact, to);
    else
        compile_into(compiler, expr, to);
}
