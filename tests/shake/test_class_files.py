"""A program that parses its own class files finds in them what it found in the original's."""

from cases import Case
from jvm import compile_classes

_READER = """
    import java.util.zip.*;
    public class Main {
        public static void main(String[] args) throws Exception {
            try (ZipFile jar = new ZipFile(System.getProperty("java.class.path"))) {
                for (ZipEntry entry : jar.stream().filter(found -> found.getName().endsWith("%s")).toList()) {
                    String text = new String(jar.getInputStream(entry).readAllBytes(), "ISO-8859-1");
                    if (!entry.getName().startsWith("Main") && text.contains("RuntimeInvisibleAnnotations")) {
                        System.out.println(entry.getName() + text.contains("LRoute;") + text.contains("/orders"));
                        System.out.println(text.contains("list") + " " + text.contains("pageSize"));
                    }
                }
            }
            System.out.println("done");
        }
    }
    @interface Route { String value(); }
    @Route("/orders") class Orders { int list(int pageSize) { return pageSize; } }"""


def test_a_scanner_sees_unused_classes_with_invisible_annotations_and_local_variables(tmp_path):
    case = Case(compile_classes({"Main": _READER % ".class"}), 17, tmp_path)
    assert case.run("-jar", case.jar()).split() == ["Orders.classtruetrue", "true", "true", "done"]
    assert case.optimize_and_run().has("Orders.list")


def test_a_program_that_names_no_class_file_is_shrunk(tmp_path):
    case = Case(compile_classes({"Main": _READER % ".txt"}), 17, tmp_path)
    assert case.optimize_and_run().lacks("Orders", "Route")


def test_a_loader_that_isolates_a_package_of_the_program(tmp_path):
    sources = {
        "plug/Counter": "package plug; class Counter { static int count; }",
        "plug/Plug": "package plug; public class Plug { public Plug() { System.out.print(++Counter.count); } }",
        "Main": """
            public class Main extends ClassLoader {
                protected Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
                    if (!name.startsWith("plug.")) return super.loadClass(name, resolves);
                    try (var file = Main.class.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
                        byte[] bytes = file.readAllBytes();
                        return defineClass(name, bytes, 0, bytes.length);
                    } catch (java.io.IOException failure) { throw new ClassNotFoundException(name); }
                }
                public static void main(String[] args) throws Exception {
                    for (int i = 0; i < 2; i++) new Main().loadClass("plug.Plug").getConstructor().newInstance();
                }
            }""",
    }
    case = Case(compile_classes(sources), 17, tmp_path)
    assert case.run("-jar", case.jar()) == "11"
    assert not case.optimize_and_run().renamed("plug.Counter")


def test_the_programs_own_agent_sees_its_classes(tmp_path):
    sources = {
        "shop/Billing": "package shop; public class Billing { public static int twice(int n) { return 2 * n; } }",
        "Agent": """
            import java.lang.instrument.*;
            public class Agent implements ClassFileTransformer {
                public static void agentmain(String options, Instrumentation jvm) { jvm.addTransformer(new Agent()); }
                public byte[] transform(
                    ClassLoader loader, String name, Class<?> old, java.security.ProtectionDomain domain, byte[] bytes
                ) {
                    if (name.startsWith("shop/")) System.out.print(name);
                    return null;
                }
            }""",
        "Main": "public class Main { public static void main(String[] all) { shop.Billing.twice(all.length); } }",
    }
    case = Case(compile_classes(sources), 17, tmp_path)
    jar = case.jar(manifest="Main-Class: Main\nLauncher-Agent-Class: Agent\n")
    assert case.optimize_and_run(jar).has("shop.Billing.twice")
