// The grammar's actions: they make the nodes of the tree, and refuse one that is too deep.
#ifndef PARSER_BUILD_H
#define PARSER_BUILD_H

#include <stdnoreturn.h>

#include "parser/names.h"

noreturn void fail_too_deep(Span span);

Expr *build_empty(Span span, ExprKind kind);
Expr *build_number(Span span, const char *digits);
Expr *build_variable(Span span, Symbol name);
Expr *build_text(Span quoted, Names *names);
Expr *build_unary(Span span, UnaryOperator op, const Expr *operand);
Expr *build_binary(Span span, BinaryOperator op, const Expr *left, const Expr *right);
Expr *build_field(Span span, const Expr *record, Symbol name);
Expr *build_call(Span span, Symbol name, Exprs arguments);
Expr *add_element(Expr *sequence, Element element);
Expr *add_field(Expr *record, Span label, Symbol name, const Expr *value);

Statement *build_statement(StatementKind kind, const Expr *value);
Statement *build_assignment(StatementKind kind, const Expr *target, const Expr *value);
Statement *build_block(StatementKind kind, Span head, const Expr *value, Block body);

#endif
