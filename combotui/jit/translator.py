"""Kernels as one C file. Each statement keeps its Python line, for the compiler's errors and for profilers."""

import ast
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from combotui.jit.callgraph import Kernel
from combotui.jit.expressions import Expressions, Unsupported, Value, arithmetic, held_in, literal, loaded
from combotui.jit.types import INT, Declarations, Mapped

PRELUDE = Path(__file__).with_name("prelude.h")


@cache
def _definitions(source: str) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)}


class _Function(Expressions):
    def heading(self) -> str:
        *parameters, (_, result) = self.kernel.types.items()
        listed = ", ".join(self.declarations.variable(kind, name) for name, kind in parameters)
        marks = "static inline __attribute__((always_inline))" if self.kernel.inline else "static"
        return f"{marks} {self.declarations.name(result)} {self.kernel.symbol}({listed})"

    def definition(self) -> Iterator[str]:
        """The body is translated again until no variable has had to widen."""
        path = Path(self.kernel.function.__code__.co_filename)
        node, known, lines = _definitions(path.read_text("utf-8"))[self.kernel.name], None, list[str]()
        while known != self.variables:
            known = dict(self.variables)
            lines = [*self._block(node.body)]
        own = (
            self.declarations.variable(k, name) for name, k in self.variables.items() if name not in self.kernel.types
        )
        yield from (f'#line {node.lineno} "{path.name}"', self.heading(), "{", *(f"{v} = {{0}};" for v in own))
        yield from (*lines, "}")

    def _block(self, statements: list[ast.stmt]) -> Iterator[str]:
        for statement in statements:
            try:
                yield from (f"#line {statement.lineno}", *self._statement(statement))
            except (Unsupported, KeyError, ValueError) as error:
                where = self.kernel.function.__code__.co_filename, statement.lineno, 1, ast.unparse(statement)
                raise SyntaxError(f"a kernel cannot have {error}", where) from error

    def _statement(self, node: ast.stmt) -> Iterator[str]:
        match node:
            case ast.Expr(ast.Constant()) | ast.Pass():
                pass
            case ast.Expr(value):
                yield f"{self.value(value).code};"
            case ast.Assign(targets, value):
                yield from self._assign(targets, self.value(value))
            case ast.AnnAssign(target, _, ast.expr() as value):
                yield from self._assign([target], self.value(value))
            case ast.AugAssign(ast.Name() as target, operator, value):
                yield f"{self.assignment(target, arithmetic(self.value(target), operator, self.value(value)))};"
            case ast.AugAssign(target, operator, value):
                code, kind = self.place(target)
                result = arithmetic(loaded(Value("*place", kind)), operator, self.value(value))
                yield f"{{ __auto_type place = &{code}; *place = {result.code}; }}"
            case ast.If(test, body, other):
                yield from (
                    f"if ({self.value(test).code}) {{",
                    *self._block(body),
                    "} else {",
                    *self._block(other),
                    "}",
                )
            case ast.While(test, body, []):
                yield from (f"while ({self.value(test).code}) {{", *self._block(body), "}")
            case ast.For(target, among, body, []):
                yield from (*self._loop(target, among), *self._block(body), "}}")
            case ast.Break() | ast.Continue():
                yield f"{ast.unparse(node)};"
            case ast.Return(ast.Tuple(items)):
                yield f"return {self.tuple_of([*map(self.value, items)], self.kernel.types['return']).code};"
            case ast.Return(value):
                yield f"return {self.value(value).code if value else ''};"
            case ast.Raise(ast.Call(ast.Name(error), [ast.Constant(str(message))])):
                yield f'failure = "{error}: {message}"; return{" 0" * (self.kernel.types["return"] is not None)};'
            case _:
                raise Unsupported("this statement")

    def _assign(self, targets: list[ast.expr], value: Value) -> Iterator[str]:
        if len(targets) == 1 and not isinstance(targets[0], ast.Tuple):
            yield f"{self.assignment(targets[0], value)};"
            return
        yield f"{{ __auto_type given = {value.passed};"
        for target in targets:
            if isinstance(target, ast.Tuple):
                for place, (part, kind) in enumerate(zip(target.elts, value.kind, strict=True)):
                    yield f"{self.assignment(part, held_in(f'given.item{place}_', kind))};"
            else:
                yield f"{self.assignment(target, held_in('given', value.kind))};"
        yield "}"

    def _loop(self, target: ast.expr, among: ast.expr) -> Iterator[str]:
        """Opens two blocks. The counters are named for their line."""
        turn, end, step, listed = (f"{name}{among.lineno}" for name in ("turn", "end", "step", "listed"))
        match among:
            case ast.Call(ast.Name("range"), given):
                bounds = [*[literal(0)] * (len(given) == 1), *map(self.value, given), literal(1)]
                item, opening = Value(turn, INT), "{"
            case ast.Tuple(given) if len({self.value(one).kind for one in given}) == 1:
                items = [*map(self.value, given)]
                bounds, item = [literal(0), literal(len(items)), literal(1)], Value(f"{listed}[{turn}]", items[0].kind)
                opening = f"{{ {self.declarations.name(item.kind)} {listed}[] = {{{', '.join(v.code for v in items)}}};"
            case _:
                raise Unsupported("this loop")
        starts = ", ".join(f"{name} = {bound.code}" for name, bound in zip((turn, end, step), bounds, strict=False))
        going = f"({step} > 0 ? {turn} < {end} : {turn} > {end})"
        yield from (opening, f"for (int64 {starts}; {going}; {turn} += {step}) {{", *self._assign([target], item))


def _exported(entry: Kernel, declarations: Declarations) -> str:
    """Python passes all the arguments in one struct, with a named tuple's fields laid out in place."""
    *parameters, (_, result) = entry.types.items()
    members, passed = [], []
    for name, kind in parameters:
        in_place = isinstance(kind, type) and not issubclass(kind, Mapped)
        members.append(f"{declarations.name(kind)} {name}_;" if in_place else f"{declarations.variable(kind, name)};")
        passed.append(f"{'&' * in_place}given->{name}_")
    return (
        f"EXPORT {declarations.name(result)} call_{entry.symbol}(void *bytes) "
        f"{{ struct {{ {' '.join(members)} }} *given = bytes; return {entry.symbol}({', '.join(passed)}); }}"
    )


def translate(entries: Iterable[Kernel], checks_bounds: bool) -> str:
    declarations, kernels = Declarations(), dict.fromkeys(kernel for entry in entries for kernel in entry.reach())
    functions = [_Function(kernel, declarations, checks_bounds) for kernel in kernels]
    code = [f"{function.heading()};" for function in functions] + [_exported(entry, declarations) for entry in entries]
    code += [line for function in functions for line in function.definition()]
    return "\n".join([PRELUDE.read_text("utf-8"), *declarations.lines, *code, ""])
