"""Kotlin's compiler builds a client against a library that was pressed with --library."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from jvm import read_jar, run_java
from languages.toolchains import JAVA, KOTLIN_RUNTIME, jars_of, joined, kotlinc

import jarpress

pytestmark = [
    pytest.mark.external,
    pytest.mark.skipif(not os.environ.get("JARPRESS_SLOW_TESTS"), reason="set JARPRESS_SLOW_TESTS=1"),
]
CACHE = Path(__file__).parents[2] / "build/languages"
LIBRARY = """package shop
    data class Item(val name: String, val cents: Int = 100)
    class Cart(private val items: List<Item>) {
        @PublishedApi internal fun all() = items
        inline fun each(step: Int = 1, action: (Item) -> Unit) { for (at in all().indices step step) action(all()[at]) }
        fun total() = Sums().of(items)
    }
    private class Sums { fun of(items: List<Item>) = items.sumOf { it.cents } }
    inline fun <reified T> isOf(any: Any) = any is T
    inline fun <reified T> tester() = object : java.util.function.Predicate<Any> {
        override fun test(any: Any) = any is T
    }
    inline fun later(crossinline text: () -> String): () -> String = { text() + "!" }
    inline fun <T> guarded(action: () -> T) = try { action() } finally { println("closed") }
    suspend inline fun twice(crossinline action: suspend () -> Int) = action() + action()"""
CLIENT = """import shop.*
    fun firstDear(cart: Cart): Item? { guarded { cart.each { if (it.cents > 100) return it } }; return null }
    suspend fun main() {
        val cart = Cart(listOf(Item("tea"), Item("cake").copy(cents = 250)))
        println("${firstDear(cart)} ${cart.total()} ${later { "soon" }()} ${twice { 21 }}")
        println("${isOf<String>("a")} ${isOf<String>(1)} ${tester<Int>().test(1)} ${tester<Int>().test("a")}")
    }"""


def compiled(source, folder, *libraries):
    file = folder.with_suffix(".kt")
    file.write_text(source)
    subprocess.run([*JAVA, *kotlinc([file], folder, CACHE, libraries)], check=True)
    return Path(shutil.make_archive(folder, "zip", folder))


def test_inline_functions_are_copied_from_the_pressed_jar(tmp_path):
    runtime, library = jars_of(KOTLIN_RUNTIME, CACHE), compiled(LIBRARY, tmp_path / "shop")
    small = jarpress.optimize(library, tmp_path / "small.jar", library=True, libraries=runtime).output
    client = compiled(CLIENT, tmp_path / "client", small)
    printed = run_java("-cp", joined([client, small, *runtime]), "ClientKt").stdout
    assert printed.splitlines() == ["closed", "Item(name=cake, cents=250) 350 soon! 42", "true false true false"]
    assert "shop/Sums.class" not in read_jar(small)
