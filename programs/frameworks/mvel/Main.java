package com.acme.loans;

import java.io.*;
import java.nio.file.*;
import java.util.*;
import org.mvel2.*;
import org.mvel2.templates.TemplateRuntime;

public class Main {
    public enum Grade { PRIME, FAIR, POOR }

    public record Debt(String lender, int amount) {}

    public static class Applicant {
        public int age = 41;
        private Grade grade = Grade.FAIR;
        private Money income = new Money(5200);
        public String getName() { return "Noor"; }
        public Grade getGrade() { return grade; }
        public void setGrade(Grade grade) { this.grade = grade; }
        public Money getIncome() { return income; }
        public void setIncome(Money income) { this.income = income; }
        public List<Debt> getDebts() { return List.of(new Debt("bank", 900), new Debt("shop", 120)); }
        public boolean canPay(int monthly) { return monthly * 3 < income.units; }
    }

    public static class Money {
        public final int units;
        public Money(int units) { this.units = units; }
        @Override public String toString() { return "$" + units; }
    }

    public static class Rates {
        public static final double BASE = 3.5;
        public static double of(Grade grade) { return BASE + grade.ordinal(); }
    }

    static class MoneyFromText implements ConversionHandler {
        public Object convertFrom(Object text) { return new Money(Integer.parseInt(((String) text).substring(1))); }
        public boolean canConvertFrom(Class type) { return type == String.class; }
    }

    static ParserContext typed() {
        ParserContext context = ParserContext.create().stronglyTyped().withInput("applicant", Applicant.class);
        context.addImport("Rates", Rates.class);
        return context;
    }

    public static void main(String[] args) throws IOException {
        Applicant applicant = new Applicant();
        Map<String, Object> variables = new HashMap<>(Map.of("applicant", applicant));
        switch (args[0]) {
            case "interpreted" -> {
                System.out.println(MVEL.eval("name + ' ' + (age > 18 && canPay(700))", applicant));
                DataConversion.addConversionHandler(Money.class, new MoneyFromText());
                MVEL.setProperty(applicant, "income", "$6100");
                System.out.println(MVEL.getProperty("income.units", applicant));
            }
            case "compiled" -> {
                Serializable rule = MVEL.compileExpression("Rates.of(applicant.grade) + applicant.debts[0].amount() / applicant.age", typed());
                double total = 0;
                for (int i = 0; i < 2000; i++) { // often enough for MVEL to generate an accessor class
                    applicant.age = 20 + i % 50;
                    total += MVEL.executeExpression(rule, variables, Double.class);
                }
                System.out.println(Math.round(total));
            }
            case "script" -> System.out.println(MVEL.eval(Files.readString(Path.of("offer.mvel")), variables));
            case "template" -> System.out.println(TemplateRuntime.eval(Files.readString(Path.of("letter.txt")), variables));
            default -> {
                for (String rule : List.of("applicant.salary", "applicant.canPay()", "int n = applicant.income; n")) {
                    try {
                        System.out.println(MVEL.executeExpression(MVEL.compileExpression(rule, typed()), variables));
                    } catch (RuntimeException e) {
                        System.out.println(e.getMessage());
                    }
                }
            }
        }
    }
}
