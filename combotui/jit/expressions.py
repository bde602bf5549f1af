"""A kernel's expressions, as C."""

import ast
import math
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from combotui.jit.callgraph import KERNELS, Kernel
from combotui.jit.primitives import copy_record, copy_start, lowest_bit
from combotui.jit.types import (
    FLOAT,
    INT,
    WORD,
    Array,
    Declarations,
    Mapped,
    Type,
    declared_types,
    is_by_reference,
    is_number,
    widened,
)

_SIGNS = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|",
    ast.BitXor: "^", ast.USub: "-", ast.Invert: "~", ast.Not: "!",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip
_FUNCTIONS: dict[object, tuple[str, Type]] = {
    int: ("(int64)({})", INT),
    float: ("(float64)({})", FLOAT),
    bool: ("(int64)({} != 0)", INT),
    np.uint64: ("(uint64)({})", WORD),
    np.floor: ("__builtin_floor({})", FLOAT),
    np.rint: ("__builtin_rint({})", FLOAT),
    math.isnan: ("(int64)!!__builtin_isnan({})", INT),
    math.sqrt: ("__builtin_sqrt({})", FLOAT),
    math.log: ("logarithm({})", FLOAT),
    math.copysign: ("__builtin_copysign({}, {})", FLOAT),
    lowest_bit: ("(int64)__builtin_ctzll({})", INT),
    copy_start: ("memcpy(&{}, &{}, {})", None),
    copy_record: ("COPY({}, {})", None),
}


class Value(NamedTuple):
    """A record's code names the record itself, and not its address."""

    code: str
    kind: Type

    @property
    def passed(self) -> str:
        return f"&{self.code}" if is_by_reference(self.kind) else self.code


class Unsupported(Exception):
    """Python that a kernel may not use."""


def held_in(variable: str, kind: Type) -> Value:
    return Value(f"(*{variable})" if is_by_reference(kind) else variable, kind)


def loaded(place: Value) -> Value:
    kind = widened(place.kind) if is_number(place.kind) else place.kind
    return place if kind is place.kind else Value(f"({kind.name}){place.code}", kind)


def literal(number: Any) -> Value:
    if isinstance(number, float):
        spelt = '__builtin_nan("")' if math.isnan(number) else repr(number).replace("inf", "__builtin_inf()")
        return Value(f"({spelt})", FLOAT)
    if not isinstance(number, int):
        raise Unsupported(f"the constant {number!r}")
    return Value(f"{number}ULL", WORD) if number >> 63 > 0 else Value(f"({number:d}LL)", INT)


def arithmetic(left: Value, operator: ast.operator, right: Value) -> Value:
    kind = widened(left.kind, right.kind)
    match operator:
        case ast.Div():
            return Value(f"((float64){left.code} / {right.code})", FLOAT)
        case ast.FloorDiv() | ast.Mod() if kind is INT:
            name = "modulo" if isinstance(operator, ast.Mod) else "floor_divide"
            return Value(f"{name}({left.code}, {right.code})", INT)
        case ast.Pow() if right == literal(2):
            return Value(f"({{ __auto_type root = {left.code}; root * root; }})", kind)
        case _ if type(operator) in _SIGNS:
            return Value(f"({left.code} {_SIGNS[type(operator)]} {right.code})", kind)
    raise Unsupported(f"{type(operator).__name__} of {kind}")


class Expressions:
    def __init__(self, kernel: Kernel, declarations: Declarations, checks_bounds: bool) -> None:
        self.kernel, self.declarations, self._checks_bounds = kernel, declarations, checks_bounds
        self.variables: dict[str, Type] = {name: kind for name, kind in kernel.types.items() if name != "return"}

    def is_constant(self, node: ast.expr) -> bool:
        own = self.kernel.function.__code__.co_varnames
        return not any(isinstance(n, ast.Call) or (isinstance(n, ast.Name) and n.id in own) for n in ast.walk(node))

    def constant(self, node: ast.expr) -> Any:
        return eval(compile(ast.Expression(node), "", "eval"), self.kernel.function.__globals__)

    def bind(self, name: str, kind: Type) -> Value:
        """A variable has one type, wide enough for all that it is given."""
        known = self.variables.get(name, kind)
        if is_number(kind) and is_number(known):
            kind = widened(kind, known)
        elif known != kind:
            raise Unsupported(f"`{name}` of two types")
        self.variables[name] = kind
        return held_in(f"{name}_", kind)

    def assignment(self, target: ast.expr, value: Value) -> str:
        if isinstance(target, ast.Name):
            self.bind(target.id, value.kind)
            return f"{target.id}_ = {value.passed}"
        if not is_number(value.kind):
            raise Unsupported("a record assigned without `copy_record`")
        return f"{self.place(target).code} = {value.code}"

    def place(self, node: ast.expr) -> Value:
        """What can be assigned to, at the width that it is stored in."""
        match node:
            case ast.Name(name):
                return held_in(f"{name}_", self.variables[name])
            case ast.Attribute(owner, field):
                code, kind = self.value(owner)
                kind = kind.layout if isinstance(kind, type) and issubclass(kind, Mapped) else kind
                if isinstance(kind, Array):
                    return Value(f"{code}.{field}", np.dtype((INT, kind.dimensions)))
                if isinstance(kind, type):
                    return held_in(f"{code}.{field}_", declared_types(kind)[field])
                return Value(f"{code}.{field}_", kind[field])
            case ast.Subscript(owner, index):
                return self._item(self.value(owner), index.elts if isinstance(index, ast.Tuple) else [index], node)
        raise Unsupported(ast.unparse(node))

    def _item(self, owner: Value, indexes: list[ast.expr], node: ast.expr) -> Value:
        code, kind = owner
        if isinstance(kind, tuple):
            place = self.constant(indexes[0])
            return held_in(f"{code}.item{place}_", kind[place])
        lengths = [f"{code}.shape[{n}]" for n in range(kind.dimensions)] if isinstance(kind, Array) else kind.shape
        places = [self.value(index).code for index in indexes]
        if self._checks_bounds:
            message = f'"IndexError: {ast.unparse(node)} in {self.kernel.name}"'
            places = [f"checked({place}, {length}, {message})" for place, length in zip(places, lengths, strict=False)]
        if not isinstance(kind, Array):
            return Value(code + "".join(f"[{place}]" for place in places), kind.base)
        if kind.dimensions == 1:
            return Value(f"{code}.items[{places[0]}]", kind.dtype)
        start, row = f"({code}.items + {places[0]} * {lengths[1]})", Array(kind.dtype)
        if len(places) == 2:
            return Value(f"{start}[{places[1]}]", kind.dtype)
        return Value(f"({self.declarations.name(row)}){{{start}, {{{lengths[1]}}}}}", row)

    def value(self, node: ast.expr) -> Value:
        if self.is_constant(node) and not isinstance(node, ast.Tuple):
            return literal(self.constant(node))
        match node:
            case ast.BinOp(left, operator, right):
                return arithmetic(self.value(left), operator, self.value(right))
            case ast.UnaryOp(operator, operand):
                code, kind = self.value(operand)
                kind = INT if isinstance(operator, ast.Not) else kind
                return Value(f"({kind.name})({_SIGNS[type(operator)]}{code})", kind)
            case ast.BoolOp(operator, operands):
                values = [*map(self.value, operands)]
                pattern = "({} ? {} : 0)" if isinstance(operator, ast.And) else "({} ?: {})"
                return Value(reduce(pattern.format, (v.code for v in values)), widened(*(v.kind for v in values)))
            case ast.Compare(left, operators, rights):
                return Value(f"(int64)({self._comparisons(left, operators, rights)})", INT)
            case ast.IfExp(test, body, other):
                yes, no = self.value(body), self.value(other)
                kind = widened(yes.kind, no.kind) if is_number(yes.kind) else yes.kind
                return held_in(f"({self.value(test).code} ? {yes.passed} : {no.passed})", kind)
            case ast.NamedExpr(target, given):
                return Value(f"({self.assignment(target, self.value(given))})", self.variables[target.id])
            case ast.Tuple(items):
                return self.tuple_of([*map(self.value, items)])
            case ast.Call(function, arguments, []):
                return self._call(self.constant(function), [*map(self.value, arguments)])
        return loaded(self.place(node))

    def tuple_of(self, items: list[Value], kind: Type = None) -> Value:
        kind = kind or tuple(item.kind for item in items)
        return Value(f"({self.declarations.name(kind)}){{{', '.join(item.passed for item in items)}}}", kind)

    def _comparisons(self, left: ast.expr, operators: list[ast.cmpop], rights: list[ast.expr]) -> str:
        """Each operand is worked out once."""
        match left, operators[0], rights[0]:
            case _, ast.In(), ast.Tuple(items):
                tests = " || ".join(f"sought == {self.value(item).code}" for item in items)
                return f"({{ __auto_type sought = {self.value(left).code}; {tests}; }})"
            case ast.Tuple(ours), ast.Eq(), ast.Tuple(theirs):
                return " && ".join(self._comparisons(a, operators, [b]) for a, b in zip(ours, theirs, strict=True))
        first, *rest = (self.value(operand).code for operand in (left, *rights))
        signs = [_SIGNS[type(operator)] for operator in operators]
        if len(rest) == 1:
            return f"{first} {signs[0]} {rest[0]}"
        middle, last = rest
        tests = f"low {signs[0]} mid && mid {signs[1]} {last}"
        return f"({{ __auto_type low = {first}; __auto_type mid = {middle}; {tests}; }})"

    def _call(self, function: Any, arguments: list[Value]) -> Value:
        codes = [argument.code for argument in arguments]
        if callee := KERNELS.get(function):
            if any(
                given.kind is FLOAT and wanted is INT
                for given, wanted in zip(arguments, callee.types.values(), strict=False)
            ):
                raise Unsupported(f"a float passed to {callee.name} as an int")
            passed = ", ".join(argument.passed for argument in arguments)
            return loaded(Value(f"{callee.symbol}({passed})", callee.types["return"]))
        if function is len:
            return Value(f"{codes[0]}.shape[0]", INT)
        if function in (min, max, abs):
            kind = widened(*(argument.kind for argument in arguments))
            if function is abs:
                return Value(f"__builtin_{'fabs' if kind is FLOAT else 'llabs'}({codes[0]})", kind)
            return Value(reduce(f"{function.__name__.upper()}({{}}, {{}})".format, (f"({c})" for c in codes)), kind)
        if function not in _FUNCTIONS:
            raise Unsupported(f"a call of {function.__name__}, which is no kernel")
        pattern, kind = _FUNCTIONS[function]
        return Value(pattern.format(*codes), kind)
