package com.acme.menus;

import io.pebbletemplates.pebble.PebbleEngine;
import io.pebbletemplates.pebble.error.PebbleException;
import io.pebbletemplates.pebble.extension.*;
import io.pebbletemplates.pebble.loader.*;
import io.pebbletemplates.pebble.template.*;
import java.io.*;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.*;

public class Main {
    public enum Course { STARTER, MAIN, DESSERT }

    public record Dish(String name, Course course, BigDecimal price) implements Comparable<Dish> {
        public boolean hasNuts() { return name.contains("nut"); }
        public int compareTo(Dish other) { return price.compareTo(other.price); }
    }

    public interface Place {
        default String getCity() { return "Ghent"; }
    }

    static class Kitchen implements Place {}

    public static class Menu {
        public final String title = "Fish & more";
        public LocalDate getDay() { return LocalDate.of(2024, 5, 17); }
        public boolean isOpen() { return true; }
        public Place getPlace() { return new Kitchen(); }
        public List<Dish> getDishes() {
            return new ArrayList<>(List.of(new Dish("Sole", Course.MAIN, new BigDecimal("24.50")),
                    new Dish("Walnut tart", Course.DESSERT, new BigDecimal("7.00"))));
        }
        public String table(long seats) { return "table for " + seats; }
        public String table(String name) { return name + "'s table"; }
        public String getWine() { throw new IllegalStateException("the cellar is locked"); }
    }

    static class Euros implements Filter {
        public List<String> getArgumentNames() { return List.of("sign"); }
        public Object apply(Object input, Map<String, Object> args, PebbleTemplate self, EvaluationContext context, int line) {
            return input + " " + args.getOrDefault("sign", "EUR");
        }
    }

    static class Cheap implements Test {
        public List<String> getArgumentNames() { return null; }
        public boolean apply(Object input, Map<String, Object> args, PebbleTemplate self, EvaluationContext context, int line) {
            return input instanceof Dish dish && dish.price().intValue() < 10;
        }
    }

    static class House extends AbstractExtension {
        @Override public Map<String, Filter> getFilters() { return Map.of("euros", new Euros()); }
        @Override public Map<String, Test> getTests() { return Map.of("cheap", new Cheap()); }
        @Override public Map<String, Object> getGlobalVariables() { return Map.of("kitchen", new Kitchen()); }
    }

    static void render(PebbleTemplate template) throws IOException {
        StringWriter out = new StringWriter();
        try {
            template.evaluate(out, Map.of("menu", new Menu()), Locale.US);
            System.out.println(out);
        } catch (PebbleException e) {
            System.out.println(e.getPebbleMessage());
        } catch (RuntimeException e) {
            System.out.println(e.getMessage());
        }
    }

    public static void main(String[] args) throws IOException {
        FileLoader files = new FileLoader();
        files.setPrefix(new File("").getAbsolutePath());
        PebbleEngine engine = new PebbleEngine.Builder().loader(new DelegatingLoader(List.of(new ClasspathLoader(), files)))
                .extension(new House()).strictVariables(true).build();
        if (args[0].equals("errors")) {
            for (String text : List.of("{{ menu.chef }}", "{{ menu.wine }}", "{{ menu.class.name }}", "{{ menu.dishes[0] | sha1 }}")) {
                render(engine.getLiteralTemplate(text));
            }
        } else {
            render(engine.getTemplate(args[0] + ".peb"));
        }
    }
}
