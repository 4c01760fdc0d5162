package com.acme.school;

import java.beans.*;
import java.io.File;
import java.util.*;
import org.apache.commons.jxpath.*;
import org.apache.commons.jxpath.xml.DocumentContainer;

public class Main {
    public static class Pupil {
        private final String name;
        private final int[] marks;
        public Pupil(String name, int... marks) { this.name = name; this.marks = marks; }
        public String getName() { return name; }
        public int[] getMarks() { return marks; }
        public String greet(String other) { return name + " greets " + other; }
    }

    public static class Office {
        private int floor;
        public int getFloor() { return floor; }
        public void setFloor(int floor) { this.floor = floor; }
    }

    public static class Bus {
        public String line() { return "12b"; }
    }

    /** Found by the JDK's Introspector, through its name. */
    public static class BusBeanInfo extends SimpleBeanInfo {
        @Override public PropertyDescriptor[] getPropertyDescriptors() {
            try {
                return new PropertyDescriptor[] {new PropertyDescriptor("route", Bus.class, "line", null)};
            } catch (IntrospectionException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    public static class Lockers { final Map<String, Object> owners = new TreeMap<>(Map.of("a1", "Kim")); }

    public static class LockerHandler implements DynamicPropertyHandler {
        public String[] getPropertyNames(Object lockers) { return ((Lockers) lockers).owners.keySet().toArray(new String[0]); }
        public Object getProperty(Object lockers, String name) { return ((Lockers) lockers).owners.get(name); }
        public void setProperty(Object lockers, String name, Object value) { ((Lockers) lockers).owners.put(name, value); }
    }

    public static class School {
        private Office office;
        public List<Pupil> getPupils() { return List.of(new Pupil("Kim", 7, 9), new Pupil("Raj", 4, 6, 8)); }
        public Office getOffice() { return office; }
        public void setOffice(Office office) { this.office = office; }
        public Bus getBus() { return new Bus(); }
        public Lockers getLockers() { return new Lockers(); }
        public Container getTimetable() throws Exception { return new DocumentContainer(new File("timetable.xml").toURI().toURL()); }
    }

    public static class Marks {
        public static int best(Pupil pupil) { return Arrays.stream(pupil.getMarks()).max().orElse(0); }
        public static String here(ExpressionContext context) { return context.getContextNodePointer().asPath(); }
    }

    static void print(JXPathContext context, String... paths) {
        for (String path : paths) {
            try {
                System.out.println(context.getValue(path));
            } catch (JXPathException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    public static void main(String[] args) {
        JXPathIntrospector.registerDynamicClass(Lockers.class, LockerHandler.class);
        JXPathContext context = JXPathContext.newContext(new School());
        switch (args[0]) {
            case "queries" -> print(context, "pupils[marks > 8]/name", "sum(pupils/marks)", "pupils[name='Raj']/marks[last()]");
            case "functions" -> {
                print(context, "greet(pupils[1], 'Lu')", "getName(com.acme.school.Teacher.new('Ott'))");
                context.setFunctions(new ClassFunctions(Marks.class, "marks"));
                print(context, "marks:best(pupils[2])", "marks:here()");
            }
            case "create" -> {
                context.setFactory(new AbstractFactory() {
                    @Override public boolean createObject(JXPathContext in, Pointer at, Object parent, String name, int index) {
                        ((School) parent).setOffice(new Office());
                        return true;
                    }
                });
                System.out.println(context.createPathAndSetValue("office/floor", "3").asPath());
                print(context, "office/floor + 1");
            }
            case "described" -> print(context, "bus/route", "lockers/a1", "timetable/week/lesson[@day='Tue']");
            default -> print(context, "pupils[1]/age", "pupils[", "dance(pupils[1])", "$term");
        }
    }
}
