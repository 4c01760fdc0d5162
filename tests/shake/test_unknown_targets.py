"""Unless the rules are trusted, a reflective call keeps all that it can reach, and no more than its bounds allow."""

from cases import Case, java
from jvm import compile_classes, find_test_jdk

import jarpress

_OPAQUE = "static String opaque(String text) { return new String(text.toCharArray()); }"


@java(f"""
    public class Main {{
        public static class Named {{ static {{ System.out.println("named"); }} }}
        public static class Listed {{ static {{ System.out.println("listed"); }} }}
        public static class CodecZip {{ static {{ System.out.println("zip"); }} }}
        {_OPAQUE}
        public static void main(String[] args) throws Exception {{
            Class.forName(opaque("Main$Named"));
            Class.forName(new String(Main.class.getResourceAsStream("/plugins.txt").readAllBytes()));
            Class.forName("Main$Codec" + opaque("Zip"));
        }}
    }}""")
def test_classes_by_string_resource_or_prefix(case):
    jar = case.jar({"plugins.txt": "Main$Listed"})
    optimized = case.optimize_and_run(jar, rules="-keepattributes Signature")
    assert not optimized.result.warnings
    trusting = case.optimize(jar, trust_rules=True)
    assert trusting.lacks("Main$Named", "Main$Listed", "Main$CodecZip")
    assert "uncovered-" in str(trusting.result.warnings)


@java("""
    public class Main {
        public interface Plugin { String run(); }
        public static class First implements Plugin { public String run() { return "first"; } }
        public static class Unrelated {}
        public static void main(String[] args) throws Exception {
            String name = new StringBuilder("tsriF$niaM").reverse().toString();
            System.out.println(((Plugin) Class.forName(name).getConstructor().newInstance()).run());
        }
    }""")
def test_subtypes_of_the_cast(case):
    assert case.optimize_and_run().lacks("Main$Unrelated")


@java("""
    public class Main {
        @Retention(RetentionPolicy.RUNTIME) @interface Handler {}
        static class Routes { @Handler void home() { System.out.println("home"); } void idle() {} }
        static void serve(Set<Object> targets) throws Exception {
            for (Class<?> type : targets.stream().map(Object::getClass).toList())
                for (Method method : type.getDeclaredMethods())
                    if (method.isAnnotationPresent(Handler.class)) method.invoke(targets.iterator().next());
        }
        public static void main(String[] args) throws Exception {
            serve(Set.of(new Routes()));
            List.of(new Idle()).forEach(Idle::rest);
        }
        static class Idle { void rest() {} }
    }""")
def test_listed_members_of_the_objects_that_reach_a_stream(case):
    assert case.optimize_and_run().renamed("Main$Idle.rest")


@java("""
    public class Main {
        static class Order { int number = 1; Line line = new Line(); }
        static class Line { String item = "tea"; }
        static class Row { long cell = 5; }
        static class Bag<T> extends ArrayList<T> { Bag(Collection<T> all) { super(all); } }
        static class Internal { int hidden = new Random().nextInt(1); }
        static void write(Object value) throws Exception {
            if (value instanceof Iterable<?> all) { for (Object each : all) write(each); return; }
            if (value.getClass().getClassLoader() == null) { System.out.println(value); return; }
            for (Field field : value.getClass().getDeclaredFields()) { System.out.println(field.getName()); write(field.get(value)); }
        }
        public static void main(String[] args) throws Exception {
            write(new Order());
            write(new Bag<>(List.of(1).stream().map(each -> new Row()).toList()));
            System.out.println(new Internal().hidden);
        }
    }""")
def test_fields_of_what_a_serializer_is_handed(case):
    assert case.optimize_and_run().renamed("Main$Internal.hidden")


@java("""
    public class Main {
        public static class Page { public String getTitle() { return "title"; } public String other() { return ""; } }
        static void render(Set<Object> models) throws Exception {
            Object model = models.iterator().next();
            String[] template = new String(Main.class.getResourceAsStream("/view.txt").readAllBytes()).split("\\\\W+");
            String getter = "get" + Character.toUpperCase(template[1].charAt(0)) + template[1].substring(1);
            if (template[0].equals(model.getClass().getSimpleName())) System.out.println(model.getClass().getMethod(getter).invoke(model));
        }
        public static void main(String[] args) throws Exception { render(Set.of(new Page())); }
    }""")
def test_names_in_a_template(case):
    assert case.optimize_and_run(case.jar({"view.txt": "Page: <title>"})).lacks("Main$Page.other")


def test_an_unknown_name_finds_no_class_that_was_renamed_within_its_package(tmp_path):
    sources = {
        "app/Main": """package app;
            public class Main {
                public static void main(String[] args) {
                    System.out.println(lib.Tool.task().getClass().getPackageName());
                    try { Class.forName("lib,a".replace(",", ".")); } catch (ClassNotFoundException absent) { return; }
                    System.out.println("found");
                }
            }""",
        "lib/Tool": "package lib; public class Tool { public static Object task() { return new Object() {}; } }",
    }
    case = Case(compile_classes(sources), 17, tmp_path)
    application = case.jar(manifest="Main-Class: app.Main\n", without=("lib/",))
    dependency = case.jar(manifest="", without=("app/",), name="lib.jar")
    result = jarpress.optimize([application, dependency], tmp_path / "out.jar", jdk=find_test_jdk(17))
    assert case.run("-jar", result.output) == "lib\n"
