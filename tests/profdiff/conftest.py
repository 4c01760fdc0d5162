"""One program, recorded in a few ways. A run compiles in the foreground, so its decisions do not depend on load."""

import json
from functools import cache

import pytest
from commandline import jarpress
from jvm import compile_java, find_test_jdk

SOURCE = """import java.util.function.*;
public class App {
    interface Shape { int area(); }
    static class Square implements Shape { public int area() { return 1; } }
    static class Circle implements Shape { public int area() { return 2; } }
    static class Line implements Shape { public int area() { return 3; } }
    static class Point { int x; Point(int x) { this.x = x; } }
    static Shape[] two = {new Square(), new Circle()}, three = {new Square(), new Circle(), new Line()};
    static int sq(int x) { return x * x; }
    static int once(int i) { return Math.max(two[i & 1].area(), i); }
    static IntUnaryOperator a(int k) { return x -> x + k; }
    static IntUnaryOperator b() { return App::sq; }
    static IntUnaryOperator c() { return App::sq; }
    static Function<Integer, Integer> d() { return App::sq; }
    static IntUnaryOperator f, g, h;
    static Function<Integer, Integer> k;
    static int work(int n) {
        int s = 0;
        for (int i = 0; i < n; i++) {
            s += f.applyAsInt(new Point(i).x) + g.applyAsInt(s) + h.applyAsInt(i) + k.apply(i);
            s += once(i) + three[i % 3].area() + sq(s);
            if (i % 50 == 0) s += ("a" + i).length();
        }
        return s;
    }
    public static void main(String[] args) throws Exception {
        if (args[0].equals("backwards")) { k = d(); h = c(); g = b(); f = a(3); }
        else { f = a(3); g = b(); h = c(); k = d(); }
        for (int i = 0; i < 20_000; i++) work(20);
        for (long end = System.nanoTime() + 400_000_000L; System.nanoTime() < end; ) work(1000);
        System.out.print("out \\r\\n" + new java.io.File(".").list().length);
        System.err.print("err");
        if (args[0].equals("killed")) {
            Thread.sleep(2000);
            new ProcessBuilder("kill", "-9", "" + ProcessHandle.current().pid()).start();
            Thread.sleep(60_000);
        }
        System.exit(7);
    }
}"""


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    return compile_java({"App": SOURCE}, tmp_path_factory.mktemp("profdiff"), release=11, main="App")


@pytest.fixture(scope="session")
def recorded(app, tmp_path_factory):
    """Demands that the program's streams and status pass through, and that its folder stays empty."""

    @cache
    def record(order, release, flag, jar):
        home, folder = tmp_path_factory.mktemp("cwd"), tmp_path_factory.mktemp("recordings") / "my é, 100%p"
        flags = ["-Xbatch", "-XX:-TieredCompilation", "-XX:CompileCommand=quiet", flag]
        flags += ["-XX:CompileCommand=exclude,jdk.*::*"]  # the recorder's own start
        java = [find_test_jdk(release) / "bin/java", *flags, "-jar", jar, order]
        status = -9 if order == "killed" else 7
        result = jarpress("profdiff", "record", "-o", folder, "--", *java, status=status, cwd=home)
        assert (result.stdout, result.stderr) == ("out \n0", "err")
        assert not list(home.iterdir())
        return folder

    return lambda order="forwards", release=17, flag="-Dplain", jar=app: record(order, release, flag, jar)


@pytest.fixture
def profdiff():
    """The JSON of a command."""
    return lambda *arguments: json.loads(jarpress("profdiff", *arguments, "--json").stdout)
