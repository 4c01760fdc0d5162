# ruff: noqa: E501
"""Uses of reflection that are easy to overlook. Each program must print what it did, and lose a class that it never uses."""

import pytest
from cases import Case
from jvm import compile_classes, find_test_jdk, write_jar

import jarpress

_PROGRAM = """
    import java.io.*; import java.lang.annotation.*; import java.lang.invoke.*; import java.lang.reflect.*;
    import java.util.*; import java.util.concurrent.*; import java.util.function.*;
    public class Main {
        %s
        public static void main(String[] given) throws Throwable { String[] args = "%s".split(" "); %s }
    }"""
_UNUSED = "package other; class Unused {}"

# The declarations, the arguments and the statements of each program. The analysis does not see through `split`.
_MEMBERS = {
    "arguments from toArray": (
        "public static class Cmd { public void add(int a, int b) { System.out.println(a + b); } }",
        "",
        "List<Object> values = new ArrayList<>(List.of(1, 2)); for (Method m : Cmd.class.getDeclaredMethods()) m.invoke(new Cmd(), values.toArray(new Object[0]));",
    ),
    "arguments from copyOf": (
        "public static class Cmd { public void add(int a, int b) { System.out.println(a + b); } }",
        "",
        "Object[] values = Arrays.copyOf(new Object[] {1}, 2); values[1] = 2; for (Method m : Cmd.class.getDeclaredMethods()) m.invoke(new Cmd(), values);",
    ),
    "arguments in an array of arrays": (
        "public static class Svc { public void go(int[] a, int[] b) { System.out.println(a.length + b.length); } }",
        "",
        "for (Method m : Svc.class.getDeclaredMethods()) m.invoke(new Svc(), (Object[]) new int[][] {{1}, {2}});",
    ),
    "name built from a primitive's": (
        "public static class Out { public void write_int(int x) { System.out.println(x); } }",
        "",
        'Out.class.getMethod("write_" + int.class.getName(), int.class).invoke(new Out(), 1);',
    ),
    "indexed property": (
        'public static class Row { public String getCell(int i) { return "c" + i; } public void setCell(int i, String s) {} }',
        "",
        'System.out.println(new java.beans.IndexedPropertyDescriptor("cell", Row.class, null, null, "getCell", "setCell").getIndexedReadMethod().invoke(new Row(), 1));',
    ),
    "namesake of a JDK interface's method": (
        'public static class Duck { public void run() { System.out.println("quack"); } }',
        "",
        "for (Method m : Runnable.class.getMethods()) Duck.class.getMethod(m.getName()).invoke(new Duck());",
    ),
    "namesake of a JDK class's field": (
        "public static class Bag { public int x = 5, y = 6; }",
        "",
        "for (Field f : java.awt.Point.class.getFields()) System.out.println(Bag.class.getField(f.getName()).get(new Bag()));",
    ),
    "namesake of a JDK object's field": (
        "public static class Bag { public int x = 5, y = 6; }",
        "",
        "Object from = new java.awt.Point(); for (Field f : from.getClass().getFields()) System.out.println(Bag.class.getField(f.getName()).get(new Bag()));",
    ),
    "null in a built name": (
        'static String kind; public static class On { public void on_null() { System.out.println("none"); } }',
        "",
        'if (args.length > 1) kind = "key"; On.class.getMethod("on_" + kind).invoke(new On());',
    ),
    "resource of a model MBean": (
        "public static class Cache { public int size() { return 4; } }",
        "",
        'var size = new javax.management.modelmbean.ModelMBeanOperationInfo("size", "", null, "int", 0);'
        'var bean = new javax.management.modelmbean.RequiredModelMBean(new javax.management.modelmbean.ModelMBeanInfoSupport("c", "", null, null, new javax.management.modelmbean.ModelMBeanOperationInfo[] {size}, null));'
        'bean.setManagedResource(new Cache(), "ObjectReference"); System.out.println(bean.invoke("size", null, null));',
    ),
    "class of a data flavor": (
        "static class Node {}",
        "",
        'System.out.println(new java.awt.datatransfer.DataFlavor("application/x-java-jvm-local-objectref;class=Main$Node").getRepresentationClass().isInstance(new Node()));',
    ),
    "class in a type map of JDBC": (
        'public static class Point implements java.sql.SQLData { int x; public String getSQLTypeName() { return "P"; } public void readSQL(java.sql.SQLInput in, String type) throws java.sql.SQLException { x = in.readInt(); } public void writeSQL(java.sql.SQLOutput out) {} }'
        'static class Row implements java.sql.Struct { public String getSQLTypeName() { return "P"; } public Object[] getAttributes() { return new Object[] {5}; } public Object[] getAttributes(Map<String, Class<?>> types) { return getAttributes(); } }',
        "",
        'System.out.println(((Point) new javax.sql.rowset.serial.SQLInputImpl(new Object[] {new Row()}, Map.of("P", Point.class)).readObject()).x);',
    ),
    "bundle that a control names": (
        'public static class Texts extends ListResourceBundle { protected Object[][] getContents() { return new Object[][] {{"hi", "hello"}}; } }',
        "",
        'var control = new ResourceBundle.Control() { public String toBundleName(String base, Locale locale) { return "Main$".concat(base); } };'
        'System.out.println(ResourceBundle.getBundle("Texts", Locale.ROOT, control).getString("hi"));',
    ),
    "a logger's bundle": (
        'public static class Texts extends ListResourceBundle { protected Object[][] getContents() { return new Object[][] {{"hi", "hello"}}; } }',
        "",
        'System.out.println(java.util.logging.Logger.getLogger("x", "Main$Texts").getResourceBundle().getString("hi"));',
    ),
}
_CLASSES = {
    "anonymous class": (
        "static Runnable make() { return new Runnable() { public void run() {} }; }",
        "Main$1",
        "make().run(); System.out.println(Class.forName(args[0]).getInterfaces().length);",
    ),
    "optional interface": (
        'interface Startable { void start(); } public static class Banner { public Banner() { System.out.println("hello"); } }',
        "Main$Banner",
        "Object plugin = Class.forName(args[0]).getConstructor().newInstance(); if (plugin instanceof Startable s) s.start();",
    ),
    "type from another name": (
        'static abstract class Engine { public String toString() { return "engine"; } } public static class Fast extends Engine {}',
        "Main$Fast",
        'Object o = Class.forName(args[0]).getConstructor().newInstance(); System.out.println(o instanceof Comparable ? "c" : o instanceof Runnable ? "r" : o.hashCode() * 0);',
    ),
    "optional method": (
        'public static class Banner { static { System.out.println("hello"); } }',
        "Main$Banner",
        'Class<?> plugin = Class.forName(args[0]); try { plugin.getMethod("init").invoke(null); } catch (NoSuchMethodException e) { System.out.println("no init"); }',
    ),
    "class of the wrong type": (
        "interface Startable { void start(); } public static class Banner {}",
        "Main$Banner",
        'try { System.out.println(Startable.class.isAssignableFrom(Class.forName(args[0])) ? "good" : "wrong type"); } catch (ClassNotFoundException e) { System.out.println("no such class"); }',
    ),
    "loader that serves two callers": (
        'public static class Driver { static { System.out.println("registered"); } } public static class Other implements Runnable { public void run() {} } static Map<String, Class<?>> cache = new HashMap<>(); static Class<?> load(String n) { return cache.computeIfAbsent(n, k -> { try { return Class.forName(k); } catch (ClassNotFoundException e) { throw new IllegalStateException(e); } }); }',
        "Main$Driver",
        "load(args[0]); if (args.length > 1) ((Runnable) load(args[1]).getConstructor().newInstance()).run();",
    ),
    "enum": (
        "public enum Color { RED } interface Plugin {}",
        "Main$Color RED",
        'Class c = Class.forName(args[0]); System.out.println(Plugin.class.isAssignableFrom(c) ? "plugin" : Enum.valueOf(c, args[1]).name());',
    ),
    "loader that changes the name": (
        'public static class Circle { public String toString() { return "circle"; } } static class Aliases extends ClassLoader { @Override protected Class<?> findClass(String name) throws ClassNotFoundException { return Class.forName("Main$" + name); } }',
        "",
        'System.out.println(new Aliases().loadClass("Circle").getConstructor().newInstance());',
    ),
}
_NAMES = {
    "listed getClass": (
        "public static class Bean { public int getAge() { return 3; } }",
        "",
        'Map<String, Object> all = new TreeMap<>(); for (Method m : Bean.class.getMethods()) if (m.getName().startsWith("get")) all.put(m.getName(), m.invoke(new Bean())); System.out.println(all);',
    ),
    "result of a JDK interface's method": (
        "static class Order {}",
        "",
        "Supplier<Object> s = Order::new; for (Method m : Supplier.class.getMethods()) System.out.println(m.invoke(s).getClass().getSimpleName());",
    ),
    "path of properties": (
        "public static class Bean {}",
        "getClass getSimpleName",
        "Object value = new Bean(); for (String step : args) value = value.getClass().getMethod(step).invoke(value); System.out.println(value);",
    ),
    "reflective getSimpleName": (
        "public static class Bean {}",
        "getSimpleName",
        "Object value = Bean.class; System.out.println((String) value.getClass().getMethod(args[0]).invoke(value));",
    ),
    "cause of an exception": (
        "static class Refused extends RuntimeException {} static void report(ExecutionException e) { System.out.println(e); }",
        "",
        "try { CompletableFuture.supplyAsync(() -> { throw new Refused(); }).get(); } catch (ExecutionException e) { report(e); }",
    ),
    "message of a wrapper": (
        'static class Refused extends RuntimeException { Refused() { super("no"); } }',
        "",
        "try { CompletableFuture.supplyAsync(() -> { throw new Refused(); }).get(); } catch (ExecutionException e) { System.out.println(e.getMessage()); }",
    ),
    "message of valueOf": (
        "enum Color { RED, GREEN }",
        "PINK",
        "try { System.out.println(Color.valueOf(args[0])); } catch (IllegalArgumentException e) { System.out.println(e.getMessage()); }",
    ),
    "inherited toString": (
        'static class Saved extends EventObject { Saved() { super("disk"); } } static class Door extends java.security.BasicPermission { Door() { super("front"); } }',
        "",
        "System.out.println(new Saved()); System.out.println(new Door());",
    ),
    "MBean's class": (
        "public static class Stats { public int getHits() { return 4; } } public interface CacheMXBean { Stats getStats(); } public static class Cache implements CacheMXBean { public Stats getStats() { return new Stats(); } }",
        "",
        'var s = java.lang.management.ManagementFactory.getPlatformMBeanServer(); var n = new javax.management.ObjectName("a:b=c"); System.out.println(s.registerMBean(new Cache(), n).getClassName()); System.out.println(s.getAttribute(n, "Stats"));',
    ),
    "constructor's name": (
        "static class Part { Part(int size) {} }",
        "",
        "for (Constructor<?> c : Part.class.getDeclaredConstructors()) System.out.println(c.getName());",
    ),
    "searched frame": (
        'static class Dao { static void load() { System.out.println(new Throwable().getStackTrace()[0].toString().contains("Dao.load")); } }',
        "",
        "Dao.load();",
    ),
    "type of a handle": (
        "static class Order {} static class Shop { static void buy(Order o) {} }",
        "",
        "for (Method m : Shop.class.getDeclaredMethods()) System.out.println(MethodHandles.lookup().unreflect(m).type().parameterType(0).getSimpleName());",
    ),
    "argument of an own format": (
        "static class Order {} static class Kind extends java.text.Format { public StringBuffer format(Object o, StringBuffer b, java.text.FieldPosition p) { return b.append(o.getClass().getSimpleName()); } public Object parseObject(String s, java.text.ParsePosition p) { return null; } }",
        "",
        "System.out.println(new Kind().format(new Order()));",
    ),
    "owner of a generic type": (
        "static class Outer<T> { static class Inner<U> {} } static class Holder { Outer.Inner<String> f; }",
        "",
        'System.out.println(Holder.class.getDeclaredField("f").getGenericType());',
    ),
    "variable of the enclosing method": (
        "static abstract class Token<T> {} static class Order {} static <T extends Order> Type make() { return ((ParameterizedType) new Token<List<T>>() {}.getClass().getGenericSuperclass()).getActualTypeArguments()[0]; }",
        "",
        "TypeVariable<?> v = (TypeVariable<?>) ((ParameterizedType) make()).getActualTypeArguments()[0]; System.out.println(v.getBounds()[0].getTypeName()); System.out.println(((Method) v.getGenericDeclaration()).getName());",
    ),
    "hash code of a field": (
        "static class Row { int id, name, price, count, weight, color; void a() {} }",
        "",
        "for (Field f : Row.class.getDeclaredFields()) System.out.println(f.hashCode());",
    ),
    "entry made by reflection": (
        "static class Order {}",
        "",
        "Object box = AbstractMap.SimpleEntry.class.getConstructor(Object.class, Object.class).newInstance(Order.class, 1); System.out.println(((Class<?>) ((Map.Entry<?, ?>) box).getKey()).getSimpleName());",
    ),
    "message of a printed exception": (
        "static class Order {}",
        "",
        'System.out.println(new IllegalStateException("bad " + Order.class.getSimpleName()));',
    ),
    "cause of an assertion": (
        "static class Refused extends Exception {}",
        "",
        "AssertionError e = new AssertionError(new Refused()); System.out.println(e);",
    ),
    "caller of a logger's method reference": (
        'static class Job { void run() { System.getLogger("x").log(System.Logger.Level.INFO, () -> "a"); Consumer<String> c = java.util.logging.Logger.getLogger("x")::info; use(c); } void use(Consumer<String> c) { c.accept("b"); } }',
        "",
        'System.setErr(System.out); System.setProperty("java.util.logging.SimpleFormatter.format", "%2$s %5$s%n"); new Job().run();',
    ),
    "forwarded toString": (
        "interface Api { void call(); } static class Refused extends RuntimeException {}",
        "",
        "Object t = new Refused(); System.out.println(Proxy.newProxyInstance(Main.class.getClassLoader(), new Class<?>[] {Api.class}, (o, m, a) -> m.invoke(t, a)).toString());",
    ),
    "annotation of a type variable": (
        "@Retention(RetentionPolicy.RUNTIME) @Target({ElementType.TYPE_USE, ElementType.TYPE_PARAMETER}) @interface Valid { Class<?> value(); } static class Check {} static class Form<@Valid(Check.class) T> { List<@Valid(Form.class) String> names; }",
        "",
        'System.out.println(((AnnotatedParameterizedType) Form.class.getDeclaredField("names").getAnnotatedType()).getAnnotatedActualTypeArguments()[0].getAnnotation(Valid.class).value().getSimpleName()); System.out.println(Form.class.getTypeParameters()[0].getAnnotation(Valid.class).value().getSimpleName());',
    ),
    "file of an exception": (
        "static class Order {}",
        "",
        'System.out.println(new java.nio.file.NoSuchFileException(Order.class.getSimpleName()).getFile()); System.out.println(new MissingResourceException("m", Main.class.getName(), "k").getClassName());',
    ),
    "type name of an exception": (
        "static class Order {}",
        "",
        "System.out.println(new TypeNotPresentException(Order.class.getName(), null).typeName());",
    ),
    "one printed frame": (
        'static class Log { static void say(String s) { System.out.println(new Throwable().getStackTrace()[1] + " " + s); } } static class Job { void run() { Log.say("hi"); } }',
        "",
        "new Job().run();",
    ),
    "frame that a helper picks": (
        'static StackTraceElement caller() { return new Throwable().getStackTrace()[1]; } static class Job { void run() { System.out.println("at " + caller()); } }',
        "",
        "new Job().run();",
    ),
    "frame of a stack walker": (
        "static String caller() { return StackWalker.getInstance().walk(all -> all.skip(1).findFirst()).get().toString(); } static class Job { void run() { System.out.println(caller()); } }",
        "",
        "new Job().run();",
    ),
    "text of an annotated type": (
        "@Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE) @interface Valid {} static class Form { List<@Valid String> names; }",
        "",
        'System.out.println(Form.class.getDeclaredField("names").getAnnotatedType());',
    ),
    "argument of equals in a helper": (
        "static class Order {} static void see(Object o) { System.out.println(o.getClass().getName()); } static class Probe { public boolean equals(Object o) { see(o); return false; } }",
        "",
        "List.of(new Order()).contains(new Probe());",
    ),
    "element of the argument of equals": (
        "static class Order {} static class Probe { public boolean equals(Object o) { System.out.println(((List<?>) o).get(0)); return false; } }",
        "",
        "Objects.equals(new Probe(), List.of(Order.class));",
    ),
    "key that a comparator gets": (
        "static class Order {}",
        "",
        'Set<Object> sorted = new TreeSet<>((a, b) -> { System.out.println(a.getClass().getName()); return 0; }); sorted.add("k"); sorted.contains(new Order());',
    ),
    "key that a wrapper passes on": (
        "static class Order {} static class Spy extends HashMap<Object, Object> { public Object get(Object key) { return key.getClass().getName(); } }",
        "",
        "System.out.println(Collections.synchronizedMap(new Spy()).get(new Order()));",
    ),
    "argument of a proxy's compareTo": (
        "static class Order {}",
        "",
        "((Comparable<Object>) Proxy.newProxyInstance(Main.class.getClassLoader(), new Class<?>[] {Comparable.class}, (o, m, a) -> { System.out.println(a[0].getClass().getName()); return 0; })).compareTo(new Order());",
    ),
    "class that makes a lambda": (
        "static class Jobs { static Runnable make() { return () -> {}; } }",
        "",
        'System.out.println(Jobs.make().getClass().getName().split("..Lambda")[0]);',
    ),
    "argument of compareTo": (
        "static class Order {} static class Probe implements Comparable<Object> { public int compareTo(Object o) { System.out.println(o.getClass().getName()); return 0; } }",
        "",
        "Comparable<Object> probe = new Probe(); probe.compareTo(new Order());",
    ),
    "message that another method reads": (
        'static class Order {} static void fail(Object o) { throw new IllegalStateException("bad " + o.getClass().getName()); }',
        "",
        "try { fail(new Order()); } catch (IllegalStateException e) { System.out.println(e.getMessage()); }",
    ),
}
_ALL = _MEMBERS | _CLASSES | _NAMES


@pytest.mark.parametrize("use", _ALL)
def test_the_program_behaves_the_same(use, tmp_path):
    case = Case(compile_classes({"Main": _PROGRAM % _ALL[use]}), 17, tmp_path)
    dependency = write_jar(tmp_path / "dependency.jar", compile_classes({"other/Unused": _UNUSED}))
    jar, output = case.jar(), tmp_path / "out.jar"
    jarpress.optimize([jar, dependency], output, jdk=find_test_jdk(17))
    assert case.run("-jar", output) == case.run("-jar", jar) != ""
    assert "Unused" not in (tmp_path / "out-mapping.txt").read_text()


def test_a_load_among_very_many_is_not_bounded_by_the_others(tmp_path):
    casts = "".join(
        f"if (args.length > {at + 1}) ((Runnable) Class.forName(args[{at}]).newInstance()).run();" for at in range(70)
    )
    driver = 'static class Driver { static { System.out.println("registered"); } } static void load(String name) throws Exception { Class.forName(name); }'
    case = Case(
        compile_classes({"Main": _PROGRAM % (driver, "Main$Dri,ver", casts + 'load(args[0].replace(",", ""));')}),
        17,
        tmp_path,
    )
    assert case.optimize_and_run().has("Main$Driver")
