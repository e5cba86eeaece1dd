"""Kernel parameters: each member arrives as the host sees it (SYCL 2020, "Rules for parameter
passing to kernels")."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from sycl_suite.fuzzing.dice import Dice
from sycl_suite.fuzzing.families.layouts import (
    ACCESSORS,
    BIT_FIELDS,
    KINDS,
    POINTERS,
    Array,
    Attributed,
    BitField,
    Member,
    Record,
    Scope,
    Value,
)
from sycl_suite.fuzzing.tree import Case, Node, require

_MOST_BYTES, _MOST_LEAVES = 1700, 48
#: The kernel's parameter list, and how it is launched. A prime range is rounded up, by a wrapper.
_LAUNCHES = {
    "": ("", "h.single_task({})"),
    "rounded-range": ("sycl::item<1> id", "h.parallel_for(sycl::range<1>(1031), {})"),
    "nd-range": ("sycl::nd_item<1> id", "h.parallel_for(sycl::nd_range<1>(4, 2), {})"),
}
_FIRST_ITEM = {"": "", "rounded-range": "id[0]", "nd-range": "id.get_global_id(0)"}
#: What the kernel calls. `look` reads the members.
_CALLEES = {
    "": "look({}, seen);",
    "by-value": "byValue({}, seen);",
    "returned": "look(returned({}), seen);",
    "copied": "auto copy = {}; byValue(copy, seen);",
}
_FUNCTIONS = {
    "byValue": "[[gnu::noinline]] void byValue(T s, Word *seen) { look(s, seen); }",
    "returned": "[[gnu::noinline]] T returned(T s) { return s; }",
}
_ROUTES = ("", "nested-lambda", "functor-member", "functor", "functor-base", "set-arg")


@dataclass(frozen=True)
class Parameter(Case):
    family = "parameters"
    flags = "-Wno-non-c-typedef-for-linkage"

    layout: Member
    #: A plain lambda captures it. A "functor" is the record itself.
    route: str = ""
    launch: str = ""
    callee: str = ""

    def source(self) -> str:
        layout, scope = self.layout, Scope()
        require(isinstance(layout, Record) and not layout.anonymous)
        assert isinstance(layout, Record)
        require(layout.most_bytes <= _MOST_BYTES)
        require(not (layout.union and self.route in ("functor", "functor-base")))
        # set_arg takes only what is trivially copyable, which a std::pair is not.
        require(self.route != "set-arg" or not (self.launch or layout.holds((*ACCESSORS, "pair"))))
        require(self.launch == "nd-range" or not layout.holds(["local-accessor"]))
        parameters, launch = _LAUNCHES[self.launch]
        call = f"void operator()({parameters}) const"
        own = f"Word *seen;\n{call};" * (self.route == "functor")
        name, definition, leaves = layout.define(scope, own)
        require(0 < len(leaves) <= _MOST_LEAVES)

        def body(subject: str) -> str:
            guard = _FIRST_ITEM[self.launch] and f"if ({_FIRST_ITEM[self.launch]} > 0) return; "
            return f"{{ {guard}{_CALLEES[self.callee].format(subject)} }}"

        kernel_class, kernel = {
            "": ("", f"[=]({parameters}) {body('s')}"),
            "nested-lambda": (
                "",
                f"[inner = [=]({parameters}) {body('s')}]({parameters}) "
                f"{{ inner({'id' * bool(parameters)}); }}",
            ),
            "functor-member": (
                f"struct Kernel {{ char before; T s; Word *seen; {call} {body('s')} }};",
                "Kernel{1, s, seen}",
            ),
            "functor-base": (
                f"struct Kernel : T {{ Word *seen; {call} {body('*this')} }};",
                "Kernel{s, seen}",
            ),
            "functor": (f"void T::operator()({parameters}) const {body('*this')}", "s"),
            "set-arg": (
                "SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((experimental::single_task_kernel))\n"
                f"void kernel({name} s, Word *seen) {body('s')}",
                "experimental::get_kernel_bundle<kernel, sycl::bundle_state::executable>("
                "suite::queue().get_context()).ext_oneapi_get_kernel<kernel>()",
            ),
        }[self.route]
        setting = {"functor": "s.seen = seen;", "set-arg": "h.set_args(s, seen);"}.get(self.route)
        lines = [
            *scope.definitions,
            f"{definition};\nusing T = {name};",
            "void look(const T &s, Word *seen) {",
            *(f"seen[{n}] = {f.on_device.format('s' + f.path)};" for n, f in enumerate(leaves)),
            "}",
            *(text for function, text in _FUNCTIONS.items() if function in body("")),
            kernel_class,
            "void run(suite::Case &c) {",
            "Trial trial;",
            "Word *const seen = trial.seen.get();",
            "for (int launch = 0; launch < 2 && fits(c, sizeof(T)); ++launch) {",
            "suite::queue().submit([&](sycl::handler &h) {",
            "T s{};",
            *(f"s{leaf.path} = {leaf.made};" for leaf in leaves),
            "trial.expected = {",
            *(leaf.on_host.format(f"s{leaf.path}") + "," for leaf in leaves),
            "};",
            setting,
            f"{launch.format(kernel)};",
            "});\ntrial.check(c);\n}\n}",
        ]
        return "\n".join(filter(None, lines))

    def traits(self) -> Iterable[str]:
        # The compiler passes the members of a kernel's own class one by one.
        own = self.layout.features() if isinstance(self.layout, Record) else ()
        taken_apart = [f"{each}-of-functor" for each in own if each and self.route == "functor"]
        return [self.route, self.launch, self.callee, *taken_apart]

    def simpler(self) -> Iterable[Node]:
        return self.reset(route="", launch="", callee="")


def generate(dice: Dice) -> Case | None:
    route, shape = dice.deal(_ROUTES), dice.deal(("large", "bytes", *["any"] * 6))
    # A record with pointers or accessors takes another way through the compiler.
    held = dice.deal(((), (), POINTERS, POINTERS, ACCESSORS, (*POINTERS, *ACCESSORS)))
    kinds = [kind for kind in KINDS if kind not in (*POINTERS, *ACCESSORS)] + [*held] * 2

    def propose() -> Parameter:
        layout = _record(dice, kinds, 0)
        if shape != "any":
            block = Array(Value("char"), dice.randrange(1101, 1400) if shape == "large" else 7)
            layout = Record((Value("char"), Record((block,), union=dice.chance(0.5))))
        launch, callee = dice.choice(["", *_LAUNCHES]), dice.choice(list(_CALLEES))
        return Parameter(layout, route, launch, callee)

    return dice.first_sound(propose)


def _record(dice: Dice, kinds: list[str], depth: int, fewest: int = 1) -> Record:
    union = dice.chance(0.2) and fewest > 0
    count = 0 if union or depth > 1 else dice.choice([0, 0, 0, 1, 1, 2])
    return Record(
        tuple(_member(dice, kinds, depth) for _ in range(dice.randint(fewest, 4))),
        tuple(_record(dice, kinds, depth + 1, fewest=0) for _ in range(count)),
        union,
        aligned=dice.chance(0.08),
        packed=dice.chance(0.12),
        constructor=not union and dice.chance(0.2),
    )


def _member(dice: Dice, kinds: list[str], depth: int) -> Member:
    if dice.chance(0.15):
        base, named = dice.choice(list(BIT_FIELDS)), dice.chance(0.85)
        return BitField(base, dice.randint(named, BIT_FIELDS[base]), named)
    member: Value | Array | Record = Value(dice.choice(kinds))
    if depth < 2 and dice.chance(0.3):
        member = _record(dice, kinds, depth + 1, fewest=dice.chance(0.9))
        if member.union and dice.chance(0.4):
            return replace(member, anonymous=True)
    while dice.chance(0.2):
        member = Array(member, dice.randint(1, 3))
    if dice.chance(0.1):
        return Attributed(member, dice.choice(["alignas(64)", "[[no_unique_address]]"]))
    return member
