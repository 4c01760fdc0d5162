# ruff: noqa: E501
"""Less known parts of the JDK that find a program's classes and members by name, or show their names."""

import pytest
from cases import Case
from jvm import compile_classes, find_test_jdk, write_jar

import jarpress

_PROGRAM = """
    import java.io.*; import java.lang.constant.*; import java.lang.invoke.*; import java.lang.reflect.*;
    import java.util.*; import java.util.concurrent.*; import javax.swing.*;
    public class Main {
        %s
        public static void main(String[] args) throws Throwable { System.setProperty("java.awt.headless", "true"); %s }
    }"""
_MONEY = 'public static class Money { String text = "1"; Money() {} public Money(String text) { this.text = text; } public String toString() { return "$" + text; } }'
_SETTINGS = {"system.properties": "java.util.concurrent.ForkJoinPool.common.threadFactory = Main$Named\n"}

# The declarations and the statements of each program.
_CORNERS = {
    "value that a text field parses": (
        _MONEY,
        'var field = new JFormattedTextField(new Money()); field.setText("7"); field.commitEdit(); System.out.println(field.getValue());',
    ),
    "value that a table's editor parses": (
        _MONEY,
        "var table = new JTable(new javax.swing.table.DefaultTableModel(1, 1) { public Class<?> getColumnClass(int column) { return Money.class; } });"
        "System.out.println(table.editCellAt(0, 0));",
    ),
    "property of a transfer handler": (
        'public static class Swatch extends JComponent { public String getShade() { return "red"; } }',
        'System.out.println(new TransferHandler("shade").getSourceActions(new Swatch()));',
    ),
    "event of an event handler": (
        "public static class Form { public void greet(String name) { System.out.println(name); } } public interface Watcher extends EventListener { void fired(Login event); }"
        'public static class Login extends EventObject { Login() { super(""); } public String getUser() { return "ann"; } }',
        'java.beans.EventHandler.create(Watcher.class, new Form(), "greet", "user").fired(new Login());',
    ),
    "API that a tool compiles against": (
        "public static int answer() { return 42; }",
        'java.nio.file.Files.writeString(java.nio.file.Path.of("Client.java"), "class Client { int n = Main.answer(); }");'
        'System.out.println(java.util.spi.ToolProvider.findFirst("javac").get().run(System.out, System.out, "-cp", System.getProperty("java.class.path"), "Client.java"));',
    ),
    "system property from a file": (
        'public static class Named implements ForkJoinPool.ForkJoinWorkerThreadFactory { public ForkJoinWorkerThread newThread(ForkJoinPool pool) { return new ForkJoinWorkerThread(pool) {}; } public String toString() { return "named"; } }',
        'System.getProperties().load(Main.class.getResourceAsStream("/system.properties")); System.out.println(ForkJoinPool.commonPool().getFactory());',
    ),
    "factory of a naming reference": (
        'public static class Maker implements javax.naming.spi.ObjectFactory { public Object getObjectInstance(Object from, javax.naming.Name name, javax.naming.Context context, Hashtable<?, ?> all) { return "made"; } }',
        'System.out.println(javax.naming.spi.NamingManager.getObjectInstance(new javax.naming.Reference("java.lang.String", "Main$Maker", null), null, null, null));',
    ),
    "format of an image's metadata": (
        'public static class Format extends javax.imageio.metadata.IIOMetadataFormatImpl { Format() { super("qoi", 0); } public static Format getInstance() { return new Format(); } public boolean canNodeAppear(String name, javax.imageio.ImageTypeSpecifier type) { return true; } }'
        'static class Data extends javax.imageio.metadata.IIOMetadata { Data() { super(false, "qoi", "Main$Format", null, null); } public boolean isReadOnly() { return true; } public org.w3c.dom.Node getAsTree(String format) { return null; } public void mergeTree(String format, org.w3c.dom.Node root) {} public void reset() {} }',
        'System.out.println(new Data().getMetadataFormat("qoi").getRootName());',
    ),
    "caller of a logger's wrapper": (
        'static class Wrapper implements System.Logger { System.Logger real = System.getLogger("x"); public String getName() { return "x"; } public boolean isLoggable(Level level) { return true; }'
        "public void log(Level level, ResourceBundle texts, String text, Throwable thrown) {} public void log(Level level, ResourceBundle texts, String text, Object... values) { real.log(level, text); } }"
        'static class Billing { static void charge() { new Wrapper().log(System.Logger.Level.WARNING, "declined"); } }',
        'System.setErr(System.out); System.setProperty("java.util.logging.SimpleFormatter.format", "%2$s %5$s%n"); Billing.charge();',
    ),
    "stack trace that is searched": (
        "static class Repo { static void save() { throw new IllegalStateException(); } }",
        'try { Repo.save(); } catch (RuntimeException e) { StringWriter trace = new StringWriter(); e.printStackTrace(new PrintWriter(trace)); System.out.println(trace.toString().contains("Repo.save")); }',
    ),
    "frame that is asked by reflection": (
        'static class Billing { static Object caller() throws Exception { Object frame = ((Object[]) Throwable.class.getMethod("getStackTrace").invoke(new Throwable()))[0]; return frame.getClass().getMethod("getClassName").invoke(frame); } }',
        "System.out.println(Billing.caller());",
    ),
    "description of a method": (
        'public static class Plug { public static String greet() { return "hello"; } }',
        'var handle = (MethodHandle) MethodHandleDesc.ofMethod(DirectMethodHandleDesc.Kind.STATIC, ClassDesc.of("Main$Plug"), "greet", MethodTypeDesc.of(ConstantDescs.CD_String)).resolveConstantDesc(MethodHandles.lookup());'
        "System.out.println((String) handle.invoke());",
    ),
    "description of an enum constant": (
        "enum Colour { RED }",
        "System.out.println(Colour.RED.describeConstable().get().constantType().displayName());",
    ),
    "member of a handle": (
        "static class Sums { static void add() {} }",
        'MethodHandle add = MethodHandles.lookup().findStatic(Sums.class, "add", MethodType.methodType(void.class));'
        "System.out.println(MethodHandles.reflectAs(Method.class, add).getDeclaringClass().getSimpleName());",
    ),
    "text of a handle": ("static class Cart {}", "System.out.println(MethodHandles.identity(Cart.class));"),
    "class of a lock": (
        "static class Account {}",
        "synchronized (new Account()) { long[] ids = {Thread.currentThread().getId()};"
        "System.out.println(java.lang.management.ManagementFactory.getThreadMXBean().getThreadInfo(ids, true, false)[0].getLockedMonitors()[0].getClassName()); }",
    ),
    "type of a serial field": (
        "interface Tag {} static class Note implements Serializable { Tag tag; }",
        "System.out.println(ObjectStreamClass.lookup(Note.class).getFields()[0].getType().getSimpleName());",
    ),
    "property that Dynalink reads": (
        'public static class User { public String getName() { return "ann"; } }',
        'var read = jdk.dynalink.StandardOperation.GET.withNamespace(jdk.dynalink.StandardNamespace.PROPERTY).named("name");'
        "var site = new jdk.dynalink.support.SimpleRelinkableCallSite(new jdk.dynalink.CallSiteDescriptor(MethodHandles.publicLookup(), read, MethodType.genericMethodType(1)));"
        "System.out.println(new jdk.dynalink.DynamicLinkerFactory().createLinker().link(site).dynamicInvoker().invoke(new User()));",
    ),
}


@pytest.mark.parametrize("corner", _CORNERS)
def test_the_program_behaves_the_same(corner, tmp_path):
    case = Case(compile_classes({"Main": _PROGRAM % _CORNERS[corner]}), 17, tmp_path)
    dependency = write_jar(tmp_path / "other.jar", compile_classes({"other/Unused": "package other; class Unused {}"}))
    jar = case.jar(_SETTINGS)
    result = jarpress.optimize([jar, dependency], tmp_path / "out.jar", jdk=find_test_jdk(17))
    assert case.run("-jar", result.output) == case.run("-jar", jar) != ""
    assert "Unused" not in result.mapping.read_text()
