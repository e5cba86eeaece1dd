"""The real compiler reads a made-up header."""

import os
import textwrap

import pytest

from sycl_suite import toolchain
from sycl_suite.coverage import areas, calls, declarations
from sycl_suite.errors import UsageError
from sycl_suite.running.shell import Shell

HEADER = """
    #define API __attribute__((always_inline)) inline
    namespace sycl { inline namespace v1 {
    void free(void *, int);
    void free(void *, long);
    [[deprecated]] void free(void *, char);
    template <typename T> API T *malloc(int count) { free(nullptr, 1L); return nullptr; }
    template <typename T> T *malloc(int count, int alignment);
    template <> inline void *malloc<void>(int) { return nullptr; }
    void unrelated();
    template <typename T> class usm_allocator {
      void hidden() {}
    public:
      usm_allocator(const usm_allocator &) = default;
      usm_allocator(int) {}
      template <typename U> void allocate(U);
      operator bool() const { return true; }
    };
    template <typename T> template <typename U> void usm_allocator<T>::allocate(U) {}
    }}
"""


@pytest.fixture
def measure(tmp_path, monkeypatch):
    (tmp_path / "include").mkdir()
    (tmp_path / "include/made_up.hpp").write_text(textwrap.dedent(HEADER))
    monkeypatch.setattr(areas, "HEADERS", ("made_up.hpp",))
    monkeypatch.setattr(areas, "NAMES", ("usm",))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    chosen = toolchain.resolve(None)
    env = chosen.environment(os.environ) | {"CPLUS_INCLUDE_PATH": str(tmp_path / "include")}

    def listed():
        return declarations.list_overloads(str(chosen.compiler), env)

    def called(body):
        current = [overload for overload in listed() if not overload.deprecated]
        (tmp_path / "test.cpp").write_text(f"#include <made_up.hpp>\n{body}\n")
        build = [str(chosen.compiler), "-fsycl", "-Werror", "test.cpp", "-o", "test"]
        found = calls.of_build(build, Shell(tmp_path, env, {}), calls.write_overlay(current))
        return found.error or {current[number].signature for number in found.overloads}

    return listed, called


def test_only_public_overloads_that_can_be_called_are_listed(measure):
    listed, _ = measure
    assert [(each.signature, each.line, each.deprecated) for each in listed()] == [
        ("free(void *, int)", 4, False),
        ("free(void *, long)", 5, False),
        ("free(void *, char)", 6, True),
        ("malloc(int)", 7, False),
        ("usm_allocator::usm_allocator(int)", 15, False),
        ("usm_allocator::allocate(U)", 16, False),
        ("usm_allocator::operator bool()", 17, False),
    ]


def test_a_call_counts_if_the_test_itself_makes_it(measure):
    _, called = measure
    program = """
        template <typename T> void never(T t) { sycl::free(t, 1L); }
        template <typename T> bool used(T t) { t.allocate(1); return t; }
        int main() { sycl::free(sycl::malloc<int>(1), 1); used<sycl::usm_allocator<int>>(1); }
    """
    assert called(program) == {
        "free(void *, int)",
        "malloc(int)",
        "usm_allocator::usm_allocator(int)",
        "usm_allocator::allocate(U)",
        "usm_allocator::operator bool()",
    }
    assert called("int main() { sycl::free(nullptr, 1L); }") == {"free(void *, long)"}
    assert "undeclared" in called("int main() { sycl::free(nothing, 1); }")


def test_an_area_without_functions_is_an_error(measure, monkeypatch):
    listed, _ = measure
    monkeypatch.setattr(areas, "NAMES", ("usm", "selector"))
    with pytest.raises(UsageError, match="no function of selector"):
        listed()
