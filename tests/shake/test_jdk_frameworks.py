"""Parts of the JDK that reflect on a program's classes, although the program itself calls no reflection."""

from cases import java


@java("""
    import javax.management.*;
    import javax.management.openmbean.*;
    public class Main {
        public interface CacheMBean { int getHits(); void reset(); }
        public static class Cache implements CacheMBean {
            int hits = 3;
            public int getHits() { return hits; }
            public void reset() { hits = 0; }
            public void unused() {}
        }
        public static class Usage { public int getUsed() { return 4; } }
        public interface PoolMXBean { List<Usage> getUsages(); }
        static class Pool implements PoolMXBean { public List<Usage> getUsages() { return List.of(new Usage()); } }
        public interface Dial { String getLevel(); }
        static class Knob implements Dial { public String getLevel() { return "high"; } }
        public interface IdleMBean {}
        static <T> StandardMBean wrap(T bean, Class<T> type) throws Exception { return new StandardMBean(bean, type); }
        static Object read(Object bean, String attribute) throws Exception {
            MBeanServer server = MBeanServerFactory.newMBeanServer();
            return server.getAttribute(server.registerMBean(bean, new ObjectName("a:b=c")).getObjectName(), attribute);
        }
        public static void main(String[] args) throws Exception {
            System.out.println(read(new Cache(), "Hits"));
            System.out.println(((CompositeData[]) read(new Pool(), "Usages"))[0].get("used"));
            System.out.println(read(wrap(new Knob(), Dial.class), "Level"));
            System.out.println(wrap(new Knob(), Dial.class).getMBeanInfo().getClassName());
        }
    }""")
def test_management_beans(case):
    optimized = case.optimize_and_run()
    assert optimized.lacks("Main$Cache.unused", "Main$IdleMBean")


@java("""
    public class Main {
        public interface CacheMBean { int getHits(); }
        public static class Cache implements CacheMBean { public int getHits() { return 3; } }
        public static void main(String[] args) { System.out.println(new Cache().getHits()); }
    }""")
def test_the_name_means_nothing_without_jmx(case):
    assert case.optimize_and_run().lacks("Main$CacheMBean")


@java("""
    import java.net.*;
    import java.rmi.*;
    import java.rmi.server.*;
    public class Main {
        public interface Greeter extends Remote { String greet(String name) throws RemoteException; }
        static class Server implements Greeter { public String greet(String name) { return "hello " + name; } }
        public static void main(String[] args) throws Exception {
            System.setProperty("java.rmi.server.hostname", "127.0.0.1");
            Server server = new Server();
            RMIServerSocketFactory local = port -> new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
            try {
                System.out.println(((Greeter) UnicastRemoteObject.exportObject(server, 0, null, local)).greet("you"));
            } finally {
                UnicastRemoteObject.unexportObject(server, true);
            }
        }
    }""")
def test_remote_interfaces(case):
    optimized = case.optimize_and_run()
    assert optimized.new_names["Main$Greeter.greet"] == "greet" and optimized.renamed("Main$Server")


@java("""
    public class Main {
        static class Sale extends jdk.jfr.Event { int amount; }
        public static void main(String[] args) {
            new Sale().commit();
            System.out.println(jdk.jfr.EventType.getEventType(Sale.class).getField("amount").getTypeName());
        }
    }""")
def test_flight_recorder_events(case):
    assert case.optimize_and_run().has("Main$Sale.amount")


@java("""
    import java.security.*;
    import java.util.logging.*;
    import javax.swing.*;
    import javax.swing.plaf.*;
    public class Main {
        public static class Seven extends MessageDigestSpi {
            protected void engineUpdate(byte input) {}
            protected void engineUpdate(byte[] input, int offset, int length) {}
            protected byte[] engineDigest() { return new byte[] {7}; }
            protected void engineReset() {}
            void unused() {}
        }
        static class Own extends Provider {
            Own() { super("own", "1", ""); put("MessageDigest.Seven", "Main$Seven"); }
        }
        public static class Manager extends LogManager { public String toString() { return "own manager"; } }
        public static class Look extends javax.swing.plaf.basic.BasicLabelUI {
            public static ComponentUI createUI(JComponent label) { System.out.println("own look"); return new Look(); }
        }
        public static void main(String[] args) throws Exception {
            System.setProperty("java.util.logging.manager", Manager.class.getName());
            System.setProperty("java.awt.headless", String.valueOf(args.length == 0));
            System.out.println(LogManager.getLogManager());
            System.out.println(MessageDigest.getInstance("Seven", new Own()).digest()[0]);
            UIManager.put("LabelUI", "Main$Look");
            new JLabel();
        }
    }""")
def test_class_names_in_settings(case):
    optimized = case.optimize_and_run()
    assert optimized.lacks("Main$Seven.unused") and optimized.result.warnings == []


@java("""
    import java.beans.*;
    import java.util.logging.*;
    public class Main {
        public static class Bean { public int getSize() { return 2; } public void setSize(int size) {} }
        public static class Task { public void go() { System.out.println("go"); } void unused() {} }
        public static class Plain extends java.util.logging.Formatter {
            public String format(LogRecord record) { System.out.println(record.getMessage()); return ""; }
        }
        public static void main(String[] args) throws Exception {
            System.out.println(new PropertyDescriptor("size", Bean.class).getPropertyType());
            new Statement(new Task(), "go", null).execute();
            LogManager.getLogManager().readConfiguration(Main.class.getResourceAsStream("/log.properties"));
            Logger.getLogger("own").info("logged");
        }
    }""")
def test_beans_and_a_logging_configuration(case):
    handler = "java.util.logging.ConsoleHandler"
    optimized = case.optimize_and_run(
        case.jar({"log.properties": f"handlers={handler}\n{handler}.formatter=Main$Plain\n"})
    )
    assert optimized.lacks("Main$Task.unused") and not optimized.result.warnings


@java(
    {
        "Main": """public class Main { public static void main(String[] args) {
        System.setProperty("java.util.prefs.userRoot", "prefs");
        System.out.println(java.util.prefs.Preferences.userNodeForPackage(shop.Settings.class).absolutePath());
    } }""",
        "shop/Settings": "package shop; public class Settings {}",
    }
)
def test_preferences_stay_where_they_were_stored(case):
    assert case.optimize_and_run().new_names["shop.Settings"].startswith("shop.")


@java("""
    import java.util.concurrent.*;
    public class Main {
        static class Hidden extends RuntimeException { Hidden() {} }
        public static class Constant extends RuntimeException { public Constant(int code) { super("code " + code); } }
        public static class Copied extends RuntimeException {
            public Copied(String message) { super(message); }
            public Copied(Throwable cause) { super(cause); }
        }
        public static void main(String[] args) throws Exception {
            for (RuntimeException thrown : List.of(new Hidden(), new Constant(7), new Copied("text"))) {
                ForkJoinTask<?> task = new RecursiveAction() { protected void compute() { throw thrown; } };
                new ForkJoinPool(1).execute(task);
                while (!task.isDone()) Thread.sleep(1);
                System.out.print(task.getException() == thrown ? "same " : "copy ");
            }
        }
    }""")
def test_a_task_copies_the_exceptions_that_it_did_before(case):
    assert case.run("-jar", case.optimize_and_run().result.output) == "same same copy "


@java("""
    public class Main {
        public static class Setup { public Setup() { System.out.println("set up"); } }
        public static class Unused { public Unused() {} }
        public static void main(String[] args) throws Exception {
            java.util.logging.LogManager.getLogManager().readConfiguration(Main.class.getResourceAsStream("/log.cfg"));
            java.util.logging.Logger.getLogger("x").fine("not shown");
        }
    }""")
def test_the_configuration_class_of_the_log_manager(case):
    settings = "other = Main$Unused\r\nconfig = \\\r\n  Main$Setup\r\n"
    assert case.optimize_and_run(case.jar({"log.cfg": settings})).lacks("Main$Unused")
