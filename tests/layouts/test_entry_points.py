"""Programs without a main class: functions and plugins, which a host loads and inspects."""

import os

import pytest
from cases import java
from commandline import jarpress
from jvm import find_test_jdk

from jarpress import JarpressError

_LAMBDA_API = "com/amazonaws/services/lambda/runtime"


def _host(case, *packages):
    """A jar with the classes of these packages alone."""
    others = tuple(name for name in case.classes if not name.startswith(packages))
    return case.jar(manifest="", without=others, name="host.jar")


def _run(case, *jars, arguments=()):
    return case.run("-cp", os.pathsep.join(map(str, jars)), "host.Host", *arguments)


_FUNCTION = {
    f"{_LAMBDA_API}/Context": """package com.amazonaws.services.lambda.runtime;
        public interface Context { String id(); }""",
    f"{_LAMBDA_API}/RequestHandler": """package com.amazonaws.services.lambda.runtime;
        public interface RequestHandler<I, O> { O handleRequest(I input, Context context); }""",
    "shop/Quote": """package shop;
        import com.amazonaws.services.lambda.runtime.*;
        import java.util.*;
        public class Quote extends Base<Quote.In> {
            public static class Stop { String country; public void setCountry(String value) { country = value; } }
            public static class In { List<Stop> stops; public void setStops(List<Stop> value) { stops = value; } }
            private final Prices prices = new Prices();
            Object answer(In in) { return new Out(prices.of(in.stops.get(0).country)); }
        }
        abstract class Base<T> implements RequestHandler<T, Object> {
            abstract Object answer(T in);
            public Object handleRequest(T in, Context context) { System.out.println(context.id()); return answer(in); }
        }
        class Out { int cents; Out(int cents) { this.cents = cents; } public int getCents() { return cents; } }
        class Prices { int of(String country) { return country.length(); } void unused() {} }""",
    f"{_LAMBDA_API}/events/SNSEvent": """package com.amazonaws.services.lambda.runtime.events;
        public class SNSEvent { public String text; }""",
    "shop/Notify": """package shop;
        public class Notify {
            public String onEvent(com.amazonaws.services.lambda.runtime.events.SNSEvent event) { return event.text; }
        }""",
    "shop/Refund": """package shop;
        public class Refund {
            public static class Claim { public int cents; }
            public static void refund(Claim claim, com.amazonaws.services.lambda.runtime.Context context) {
                throw new TooLate();
            }
        }
        class TooLate extends RuntimeException {}""",
    "host/Host": """package host;
        import com.amazonaws.services.lambda.runtime.*;
        import java.lang.reflect.*;
        public class Host {
            static Object make(Type type) throws Exception {
                Type argument = ((ParameterizedType) type).getActualTypeArguments()[0];
                return ((Class<?>) argument).getConstructor().newInstance();
            }
            @SuppressWarnings("unchecked")
            public static void main(String[] args) throws Exception {
                Class<?> quote = Class.forName("shop.Quote");
                Object in = make(quote.getGenericSuperclass());
                Method setStops = in.getClass().getMethod("setStops", java.util.List.class);
                Object stop = make(setStops.getGenericParameterTypes()[0]);
                stop.getClass().getMethod("setCountry", String.class).invoke(stop, "NO");
                setStops.invoke(in, java.util.List.of(stop));
                var handler = (RequestHandler<Object, Object>) quote.getConstructor().newInstance();
                Object out = handler.handleRequest(in, () -> "id");
                Method getCents = out.getClass().getMethod("getCents");
                getCents.setAccessible(true);
                System.out.println(getCents.invoke(out));
                for (Method method : Class.forName("shop.Refund").getDeclaredMethods()) {
                    Object claim = method.getParameterTypes()[0].getConstructor().newInstance();
                    claim.getClass().getField("cents").set(claim, 1);
                    try { method.invoke(null, claim, null); }
                    catch (InvocationTargetException e) { System.out.println(e.getCause().getClass().getName()); }
                }
                Method onEvent = Class.forName("shop.Notify").getDeclaredMethods()[0];
                Object event = onEvent.getParameterTypes()[0].getConstructor().newInstance();
                event.getClass().getField("text").set(event, "news");
                System.out.println(onEvent.invoke(onEvent.getDeclaringClass().getConstructor().newInstance(), event));
            }
        }""",
}


@java(_FUNCTION)
@pytest.mark.parametrize(("api", "trust_rules"), [("included", False), ("library", True), ("missing", False)])
def test_a_function_for_aws_lambda(case, api, trust_rules):
    host = _host(case, "host/", _LAMBDA_API)
    function = case.jar(manifest="", without=("host/",) if api == "included" else ("host/", _LAMBDA_API))
    optimized = case.optimize(function, libraries=[host] if api == "library" else [], trust_rules=trust_rules)
    assert _run(case, host, optimized.result.output).split() == ["id", "2", "shop.TooLate", "news"]
    assert optimized.lacks("shop.Prices.unused")


_PLUGIN = {
    "host/Host": """package host;
        import java.lang.annotation.*;
        public class Host {
            @Retention(RetentionPolicy.RUNTIME) public @interface Inject {}
            public interface Extension { void start(); }
            public static void main(String[] args) throws Exception {
                Object extension = Class.forName(args[0]).getConstructor().newInstance();
                for (var field : extension.getClass().getDeclaredFields()) {
                    field.setAccessible(true);
                    if (!field.isAnnotationPresent(Inject.class)) continue;
                    field.set(extension, field.getType().getConstructor().newInstance());
                }
                ((Extension) extension).start();
                if (args.length > 1) System.out.print(extension.getClass().getMethod(args[1]).invoke(extension));
            }
        }""",
    "greet/Greeter": """package greet;
        public class Greeter implements host.Host.Extension {
            public static class Words { public String hello() { return "hello"; } }
            @host.Host.Inject private Words words;
            public void start() { System.out.print(Loud.of(words.hello())); }
            public String stop() { return " bye"; }
        }
        class Loud { static String of(String text) { return text.toUpperCase(); } }
        class Unused {}""",
    "greet/Notice": """package greet;
        public class Notice { public static void main(String[] args) { System.out.print(new Text()); } }
        class Text { public String toString() { return "not an application"; } }""",
    "greet/api/Greetings": "package greet.api; public class Greetings { public static void register() {} }",
}
_BUNDLE = "Bundle-SymbolicName: greet\n"


@java(_PLUGIN)
@pytest.mark.parametrize(
    ("manifest", "name", "text"),
    [
        ("", "plugin.yml", "\ufeffname: Greeter\r\nmain: 'greet.Greeter'\r\n"),
        ("", "fabric.mod.json", '{"entrypoints": {"main": [{"value": "greet.Greeter::stop"}]}}'),
        ("", "META-INF/git.xml", '<idea-plugin><action class="greet.Greeter"/></idea-plugin>'),
        ("", "META-INF/sisu/javax.inject.Named", "greet.Greeter\n"),
        ("", "META-INF/plexus/components.xml", "<component><implementation>greet.Greeter</implementation></component>"),
        ("", "META-INF/services/host.Host$Extension", "greet.Greeter\n"),
        (f"{_BUNDLE}Service-Component: OSGI-INF/*.xml\n", "OSGI-INF/a.xml", '<implementation class="greet.Greeter"/>'),
    ],
)
def test_a_plugin_that_a_descriptor_names(case, manifest, name, text):
    host = _host(case, "host/")
    optimized = case.optimize(case.jar({name: text.encode()}, manifest, without=("host/",)), libraries=host)
    assert _run(case, host, optimized.result.output, arguments=["greet.Greeter", "stop"]) == "HELLO bye"
    assert optimized.lacks("greet.Unused", "greet.Notice", "greet.api.Greetings")


@java("public class Main { static class Action {} public static void main(String[] args) { System.out.print(1); } }")
@pytest.mark.parametrize(("name", "is_plugin"), [("META-INF/plugin.xml", True), ("META-INF/core.xml", False)])
def test_an_application_is_an_intellij_plugin_only_with_the_main_descriptor(case, name, is_plugin):
    descriptor = b'<idea-plugin><action class="Main$Action"/></idea-plugin>'
    assert case.optimize_and_run(case.jar({name: descriptor})).has("Main$Action") == is_plugin


@java(
    {
        "host/Host": """package host;
            public class Host {
                public static void main(String[] args) throws Exception {
                    System.out.print(Class.forName("icons.MyIcons").getField("Action").get(null));
                }
            }""",
        "icons/MyIcons": 'package icons; public interface MyIcons { Object Action = new StringBuilder("a.svg"); }',
        "greet/Greet": "package greet; public class Greet {}",
    }
)
def test_intellij_names_an_icon_without_its_package(case):
    descriptor = '<idea-plugin><action class="greet.Greet" icon="MyIcons.Action"/></idea-plugin>'
    optimized = case.optimize(case.jar({"META-INF/plugin.xml": descriptor}, "", without=("host/",)))
    assert _run(case, _host(case, "host/"), optimized.result.output) == "a.svg"


@java(_PLUGIN)
def test_a_bundle_keeps_its_activator_and_its_exports(case):
    exports = 'Export-Package: greet.api;version="1.0";uses:="other,greet"\n'
    bundle = case.jar(manifest=f"{_BUNDLE}Bundle-Activator: greet.Greeter\n{exports}", without=("host/",))
    host = _host(case, "host/")
    optimized = case.optimize(bundle, libraries=host)
    assert _run(case, host, optimized.result.output, arguments=["greet.Greeter"]) == "HELLO"
    assert optimized.has("greet.api.Greetings.register") and optimized.lacks("greet.Notice")


@java(_PLUGIN)
def test_a_plugin_with_a_main_class_stays_out_of_the_unnamed_package(case):
    plugin = case.jar({"plugin.yml": "main: greet.Greeter"}, "Main-Class: greet.Notice\n", without=("host/",))
    optimized = case.optimize(plugin, "-dontoptimize", libraries=_host(case, "host/"))
    assert optimized.renamed("greet.Loud") and "." in optimized.new_names["greet.Loud"]


@java(_PLUGIN)
def test_entry_names_a_hosted_class_and_a_second_main_class(case):
    host, plugin = _host(case, "host/"), case.jar(manifest="", without=("host/",))
    small = case.folder / "small.jar"
    jarpress("optimize", plugin, "--lib", host, "--entry", "greet.Greeter", "--entry", "greet.Notice", "-o", small)
    assert _run(case, host, small, arguments=["greet.Greeter", "stop"]) == "HELLO bye"
    assert case.run("-cp", small, "greet.Notice") == "not an application"
    with pytest.raises(JarpressError, match=r"--entry names Greeter, .* Did you mean greet\.Greeter"):
        case.optimize(plugin, entries="Greeter")
    with pytest.raises(JarpressError, match=r"Nothing is kept.*--entry.* main method in greet\.Notice\.$"):
        case.optimize(plugin, libraries=host)


@java(_PLUGIN)
def test_a_trace_of_the_host_shows_the_entry_point(case):
    host, plugin = _host(case, "host/"), case.jar(manifest="", without=("host/",))
    trace, java_command = case.folder / "host.trace", find_test_jdk() / "bin/java"
    jarpress(
        "trace", "-o", trace, "--", java_command, "-cp", f"{host}{os.pathsep}{plugin}", "host.Host", "greet.Greeter"
    )
    optimized = case.optimize(plugin, libraries=host, traces=trace)
    assert _run(case, host, optimized.result.output, arguments=["greet.Greeter", "stop"]) == "HELLO bye"
    assert optimized.lacks("greet.Unused", "greet.Notice")


@java(
    {
        "javafx/application/Application": "package javafx.application; public abstract class Application {}",
        "javafx/fxml/FXML": """package javafx.fxml;
            @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) public @interface FXML {}""",
        "shop/App": "package shop; public class App extends javafx.application.Application {}",
        "shop/Form": """package shop;
            public class Form {
                @javafx.fxml.FXML private Object total;
                @javafx.fxml.FXML private void pay() {}
                public Cart getCart() { return null; }
            }
            class Cart { public int getSize() { return 1; } }""",
        "shop/ui/Dial": "package shop.ui; public class Dial { public void setAngle(int angle) {} }",
        "shop/ui/Unused": "package shop.ui; public class Unused {}",
    }
)
def test_a_javafx_application_and_its_fxml(case):
    fxml = '<?import shop.ui.*?><Dial angle="${controller.cart.size}" fx:controller="shop.Form" onAction="#pay"/>'
    application = case.jar({"shop/form.fxml": fxml}, "Main-Class: shop.App\n", without=("javafx/",))
    optimized = case.optimize(application, libraries=_host(case, "javafx/"))
    names = ["shop.App.<init>", "shop.Form.total", "shop.Form.pay", "shop.Cart.getSize", "shop.ui.Dial.setAngle"]
    assert optimized.has(*names) and not any(optimized.renamed(name) for name in names)
    assert optimized.lacks("shop.ui.Unused")


@java(
    {
        "org/spongepowered/asm/mixin/Mixin": "package org.spongepowered.asm.mixin; public @interface Mixin {}",
        "mod/Start": "package mod; public class Start {}",
        "mod/Hooks": "package mod; public class Hooks { public static void tick() {} }",
        "mod/mixin/World": """package mod.mixin;
            @org.spongepowered.asm.mixin.Mixin class World { private void tick() { mod.Hooks.tick(); } }""",
    }
)
def test_the_mixins_of_a_mod_are_copied(case):
    mod = case.jar({"fabric.mod.json": '{"entrypoints": {"main": ["mod.Start"]}}'}, "", without=("org/",))
    optimized = case.optimize(mod, libraries=_host(case, "org/"))
    assert optimized.entries["mod/mixin/World.class"] == case.classes["mod/mixin/World.class"]
    assert optimized.has("mod.Hooks.tick") and not optimized.renamed("mod.Hooks.tick")
