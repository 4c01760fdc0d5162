# ruff: noqa: E501
"""The values that come out of an object stream, which another program has written."""

import pytest
from cases import Case
from jvm import compile_classes, find_test_jdk

import jarpress

_PROGRAM = """
    import java.io.*; import java.util.*;
    public class Main {
        static class Order implements Serializable {
            private static final long serialVersionUID = 1;
            static int made = 1;
            transient int total;
            int describe() { return 7; }
            void unused() {}
        }
        static class Parcel implements Serializable {
            private static final long serialVersionUID = 1;
            Object content; List<Object> items; Object[] row; Class<?> type;
        }
        static void list(Class<?> type) throws Exception {
            System.out.println(type.getDeclaredMethod("describe").invoke(new Order()) + type.getDeclaredField("made").getName());
        }
        %s
        public static void main(String[] args) throws Exception {
            try (ObjectInputStream in = %s(new FileInputStream("saved.bin"))) { Object read = in.readObject(); %s }
        }
    }
    class Writer {
        public static void main(String[] args) throws Exception {
            Main.Parcel parcel = new Main.Parcel(); Main.Order order = new Main.Order(); Object written = parcel;
            %s
            try (ObjectOutputStream out = new ObjectOutputStream(new FileOutputStream("saved.bin"))) { out.writeObject(written); }
        }
    }"""
_JDK = "new ObjectInputStream"

# The declarations, the stream, what the program does with what it has read, and what the writer puts there.
_STREAMS = {
    "the object itself": ("", _JDK, "list(read.getClass());", "written = order;"),
    "an element of it": ("", _JDK, "list(((List<?>) read).get(0).getClass());", "written = List.of(order);"),
    "a field": ("", _JDK, "list(((Parcel) read).content.getClass());", "parcel.content = order;"),
    "a list in a list": (
        "",
        _JDK,
        "list(((List<?>) ((Parcel) read).items.get(0)).get(0).getClass());",
        "parcel.items = List.of(List.of(order));",
    ),
    "an array": ("", _JDK, "list(((Parcel) read).row[0].getClass());", "parcel.row = new Object[] {order};"),
    "a class": ("", _JDK, "list(((Parcel) read).type);", "parcel.type = Main.Order.class;"),
    "a collection of the program's": (
        "static class Orders extends ArrayList<Object> { void first() throws Exception { list(get(0).getClass()); } }",
        _JDK,
        "((Orders) read).first();",
        "Main.Orders all = new Main.Orders(); all.add(order); written = all;",
    ),
    "a substitute": (
        "static class Plain { static int made; int describe() { return 0; } } static class Stub implements Serializable { Object readResolve() { return new Plain(); } }",
        _JDK,
        'System.out.println(((Parcel) read).content.getClass().getDeclaredField("made").getName());',
        "parcel.content = new Main.Stub();",
    ),
    "a class that no code names": (
        'public static class Job implements Runnable { public void run() { System.out.println("ran"); } }',
        _JDK,
        "((Runnable) ((Parcel) read).type.getConstructor().newInstance()).run();",
        "parcel.type = Main.Job.class;",
    ),
    "a lambda": (
        'static class Client { static Object task() { return (Runnable & Serializable) () -> System.out.println("ran"); } }',
        _JDK,
        "((Runnable) read).run();",
        "written = Main.Client.task();",
    ),
    "a proxy": (
        "interface Greeter { String greet(); } static class Echo implements java.lang.reflect.InvocationHandler, Serializable {"
        "public Object invoke(Object proxy, java.lang.reflect.Method method, Object[] args) { return method.getName(); } }",
        _JDK,
        "System.out.println(((Greeter) read).greet());",
        "written = java.lang.reflect.Proxy.newProxyInstance(Main.class.getClassLoader(), new Class<?>[] {Main.Greeter.class}, new Main.Echo());",
    ),
    "a stream of the program's": (
        "static class Spy extends ObjectInputStream { Spy(InputStream in) throws IOException { super(in); enableResolveObject(true); }"
        "protected Object resolveObject(Object each) { try { list(each.getClass()); } catch (Exception none) {} return each; } }",
        "new Spy",
        "",
        "parcel.content = order;",
    ),
}


def _optimize_with_dependency(case):
    application = case.jar(manifest="Main-Class: app.Main\n", without=("lib/",))
    dependency = case.jar(manifest="", without=("app/",), name="lib.jar")
    return jarpress.optimize([application, dependency], case.folder / "out.jar", jdk=find_test_jdk(17))


@pytest.mark.parametrize("stream", _STREAMS)
def test_reflection_finds_what_was_read(stream, tmp_path):
    case = Case(compile_classes({"Main": _PROGRAM % _STREAMS[stream]}), 17, tmp_path)
    case.run("-cp", case.jar(name="writer.jar"), "Writer")
    result = case.optimize_and_run(case.jar(without=("Writer",)))
    assert result.lacks("Main$Order.unused")


def test_a_dependencys_class_that_only_the_stream_names(tmp_path):
    sources = {
        "app/Main": """package app;
            public class Main {
                public static void main(String[] args) throws Exception {
                    Object read = new java.io.ObjectInputStream(new java.io.FileInputStream("saved.bin")).readObject();
                    for (Object each : (java.util.List<?>) read) System.out.println(((lib.Shape) each).colour());
                }
            }""",
        "lib/Shape": "package lib; public interface Shape extends java.io.Serializable { String colour(); }",
        "lib/Shapes": "package lib; class Shapes extends java.util.ArrayList<Shape> {{ add(new Dot()); }}",
        "lib/Paint": "package lib; interface Paint { String name(); }",
        "lib/Red": 'package lib; class Red implements Paint, java.io.Serializable { public String name() { return "red"; } }',
        "lib/Dot": "package lib; class Dot implements Shape { Paint paint = new Red(); public String colour() { return paint.name(); } }",
        "lib/Writer": """package lib;
            public class Writer implements java.io.Serializable {
                public static void main(String[] args) throws Exception {
                    try (var out = new java.io.ObjectOutputStream(new java.io.FileOutputStream("saved.bin"))) { out.writeObject(new Shapes()); }
                }
            }""",
    }
    case = Case(compile_classes(sources), 17, tmp_path)
    result = _optimize_with_dependency(case)
    case.run("-cp", tmp_path / "lib.jar", "lib.Writer")
    assert case.run("-jar", result.output) == "red\n"
    assert "lib.Writer" not in result.mapping.read_text()


def test_a_class_that_is_written_keeps_its_name(tmp_path):
    source = """
        import java.io.*;
        public class Main {
            static class Mail {}
            static class Job implements Serializable { private static final long serialVersionUID = 1; Class<?> kind = Mail.class; }
            public static void main(String[] args) throws Exception {
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                try (ObjectOutputStream out = new ObjectOutputStream(bytes)) { out.writeObject(new Job()); }
                System.out.println(java.util.Arrays.toString(bytes.toByteArray()));
            }
        }"""
    assert not Case(compile_classes({"Main": source}), 17, tmp_path).optimize_and_run().renamed("Main$Mail")


def test_a_serializable_cache_does_not_get_every_class_that_the_jdk_holds(tmp_path):
    sources = {
        "app/Main": """package app;
            public class Main {
                public static void main(String[] args) throws Exception {
                    new java.io.ObjectOutputStream(new java.io.ByteArrayOutputStream()).writeObject("text");
                    System.getProperties().put("held", lib.Held.class);
                    lib.Cache cache = new lib.Cache();
                    cache.put(lib.Row.class, 1);
                    for (Class<?> type : cache.keySet()) System.out.println(type.getDeclaredFields()[0].getName());
                }
            }""",
        "lib/Cache": "package lib; public class Cache extends java.util.HashMap<Class<?>, Integer> {}",
        "lib/Row": "package lib; public class Row { int listed; }",
        "lib/Held": "package lib; public class Held { int unlisted; }",
    }
    case = Case(compile_classes(sources), 17, tmp_path)
    result = _optimize_with_dependency(case)
    assert case.run("-jar", result.output) == "listed\n"
    assert "unlisted" not in result.mapping.read_text()
