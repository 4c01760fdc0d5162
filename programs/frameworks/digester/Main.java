package com.acme.museum;

import java.io.*;
import java.util.*;
import java.util.logging.LogManager;
import org.apache.commons.beanutils.*;
import org.apache.commons.digester3.Digester;
import org.apache.commons.digester3.annotations.FromAnnotationsRuleModule;
import org.apache.commons.digester3.annotations.rules.*;
import org.apache.commons.digester3.binder.DigesterLoader;
import org.apache.commons.digester3.plugins.*;
import org.apache.commons.digester3.xmlrules.FromXmlRulesModule;
import org.xml.sax.SAXException;

public class Main {
    public record Size(int width, int height) {}

    @ObjectCreate(pattern = "room")
    public static class Room {
        @SetProperty(pattern = "room") private String name;
        private final List<Object> contents = new ArrayList<>();
        public void setName(String name) { this.name = name; }
        @SetNext public void addWork(Work work) { contents.add(work); }
        public void addSensor(Sensor sensor) { contents.add(sensor.report()); }
        public void limit(String what, int most) { contents.add(most + " " + what); }
        @Override public String toString() { return name + contents; }
    }

    @ObjectCreate(pattern = "room/work")
    public static class Work {
        @BeanPropertySetter(pattern = "room/work/title") private String title;
        @SetProperty(pattern = "room/work") private int year;
        private Size size;
        public void setTitle(String title) { this.title = title; }
        public void setYear(int year) { this.year = year; }
        public void setSize(Size size) { this.size = size; }
        @Override public String toString() { return title + " " + year + (size == null ? "" : " " + size.width() * size.height()); }
    }

    public static class Statue extends Work {
        private double weight;
        public void setWeight(double weight) { this.weight = weight; }
        @Override public String toString() { return super.toString() + " " + weight + " kg"; }
    }

    public interface Sensor { String report(); }

    public static class Humidity implements Sensor {
        private int percent;
        public static void addRules(Digester digester, String path) { digester.addBeanPropertySetter(path + "/percent"); }
        public void setPercent(int percent) { this.percent = percent; }
        public String report() { return "humidity below " + percent; }
    }

    static Digester byCode(Digester digester) {
        digester.addObjectCreate("room", Room.class);
        digester.addSetProperties("room");
        digester.addObjectCreate("room/work", Work.class.getName(), "kind");
        digester.addSetProperties("room/work");
        digester.addBeanPropertySetter("room/work/title");
        digester.addSetNext("room/work", "addWork");
        digester.addCallMethod("room/limit", "limit", 2, new Class<?>[] {String.class, int.class});
        digester.addCallParam("room/limit", 0, "of");
        digester.addCallParam("room/limit", 1);
        return digester;
    }

    static void print(Digester digester, Reader xml) throws IOException {
        try {
            Room room = digester.parse(xml);
            System.out.println(room);
        } catch (SAXException e) {
            System.out.println(e.getMessage());
        }
    }

    public static void main(String[] args) throws IOException {
        LogManager.getLogManager().reset(); // Digester logs each error with its stack trace
        ConvertUtils.register((type, value) -> {
            String[] sides = value.toString().split("x");
            return new Size(Integer.parseInt(sides[0]), Integer.parseInt(sides[1]));
        }, Size.class);
        switch (args[0]) {
            case "code" -> print(byCode(new Digester()), new FileReader("room.xml"));
            case "annotations" -> print(DigesterLoader.newLoader(new FromAnnotationsRuleModule() {
                @Override protected void configureRules() { bindRulesFrom(Room.class); }
            }).newDigester(), new StringReader("<room name='East'><work year='1901'><title>Dunes</title></work></room>"));
            case "xml" -> print(DigesterLoader.newLoader(new FromXmlRulesModule() {
                @Override protected void loadRules() { loadXMLRules(new File("rules.xml")); }
            }).newDigester(), new FileReader("room.xml"));
            case "plugins" -> {
                Digester digester = new Digester();
                digester.setRules(new PluginRules());
                byCode(digester).addRule("room/sensor", new PluginCreateRule(Sensor.class));
                digester.addSetNext("room/sensor", "addSensor");
                print(digester, new FileReader("room.xml"));
            }
            default -> {
                print(byCode(new Digester()), new StringReader("<room><work kind='com.acme.museum.Fresco'/></room>"));
                Digester digester = byCode(new Digester());
                digester.addSetNext("room/work", "lend");
                print(digester, new StringReader("<room><work/></room>"));
            }
        }
    }
}
