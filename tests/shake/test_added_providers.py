"""A provider in a jar that is put on the class path beside the output."""

import os

import pytest
from cases import Case
from jvm import compile_classes, find_test_jdk, write_jar

import jarpress

_SOURCES = {
    "app/Main": """package app;
        public class Main {
            static class Order { int total; }
            static class Held { int unlisted; }
            public static void main(String[] args) {
                System.getProperties().put("held", Held.class);
                for (API.Plugin plugin : java.util.ServiceLoader.load(API.Plugin.class)) {
                    plugin.start(new API.Context(), new Order());
                }
            }
        }""",
    "API/Plugin": "package API; public interface Plugin { void start(Context context, Object subject); }",
    "API/Context": """package API;
        public class Context {
            static class Settings { int port; }
            public Object settings() { return new Settings(); }
            public void dump(Object any) {
                Class<?> type = any instanceof Class<?> given ? given : any.getClass();
                System.out.println(type.getDeclaredFields()[0].getName());
            }
        }""",
    "added/Dumper": """package added;
        public class Dumper implements API.Plugin {
            public void start(API.Context context, Object subject) { context.dump(subject); MORE }
        }""",
}


@pytest.mark.parametrize(
    ("package", "more", "printed"),
    [("app", "context.dump(context.settings());", "total\nport\n"), ("lib", "", "total\n")],
)
def test_what_it_hands_to_the_api_is_seen_as_it_was(package, more, printed, tmp_path):
    sources = {
        name.replace("API", package): text.replace("API", package).replace("MORE", more)
        for name, text in _SOURCES.items()
    }
    case = Case(compile_classes(sources), 17, tmp_path)
    inputs = [case.jar(manifest="Main-Class: app.Main\n", without=("lib/", "added/"))]
    if package == "lib":
        inputs.append(case.jar(manifest="", without=("app/", "added/"), name="lib.jar"))
    provider = {"added/Dumper.class": case.classes["added/Dumper.class"]}
    added = write_jar(tmp_path / "added.jar", {**provider, f"META-INF/services/{package}.Plugin": "added.Dumper"})
    result = jarpress.optimize(inputs, tmp_path / "out.jar", jdk=find_test_jdk(17))
    assert case.run("-cp", f"{result.output}{os.pathsep}{added}", "app.Main") == printed
    assert ("unlisted" in result.mapping.read_text()) == (package == "app")
