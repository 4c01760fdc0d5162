package com.acme.races;

import com.univocity.parsers.annotations.*;
import com.univocity.parsers.common.DataProcessingException;
import com.univocity.parsers.conversions.*;
import com.univocity.parsers.csv.*;
import com.univocity.parsers.fixed.*;
import java.io.*;
import java.lang.annotation.*;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.*;

public class Main {
    public enum Medal {
        GOLD("G"), SILVER("S");
        final String code;
        Medal(String code) { this.code = code; }
    }

    @Retention(RetentionPolicy.RUNTIME) @Parsed @Trim @UpperCase
    public @interface Code { @Copy(to = Parsed.class) String field() default ""; }

    public static class Club {
        @Parsed(field = "club") @NullString(nulls = "-") String name;
    }

    @Headers(sequence = {"runner", "laps", "medal", "prize", "club", "finished"}, extract = true, write = true)
    public static class Result {
        @Parsed @Validate(matches = "[A-Z].*") private String runner;
        @Parsed(defaultNullRead = "0") private int laps;
        @Parsed @EnumOptions(customElement = "code", selectors = EnumSelector.CUSTOM_FIELD) private Medal medal;
        @Parsed @Format(formats = "#0.00", options = "decimalSeparator=,") private BigDecimal prize;
        @Nested private Club club;
        @Parsed @BooleanString(trueStrings = "yes", falseStrings = "no") private boolean finished;
        @Override public String toString() { return runner + " " + laps + " " + medal + " " + prize + " " + club.name + " " + finished; }
    }

    public static class Start {
        @Parsed @FixedWidth(value = 4, alignment = FieldAlignment.RIGHT, padding = '0') int bib;
        @Parsed @FixedWidth(8) @LowerCase String lane;
    }

    public static class Times implements Conversion<String, Duration> {
        private final String unit;
        public Times(String... args) { unit = args[0]; }
        public Duration execute(String text) { return Duration.parse("PT" + text + unit); }
        public String revert(Duration time) { return String.valueOf(time.toSeconds()); }
    }

    public static class Split {
        @Code(field = "nation") String country;
        private Duration time;
        @Parsed(field = "time") @Convert(conversionClass = Times.class, args = "S")
        void setTime(Duration time) { this.time = time; }
    }

    static final String HEAD = "runner,laps,medal,prize,club,finished\n";
    static final String RESULTS = HEAD + "Ada,12,G,\"100,50\",Swifts,yes\nBen,,S,\"7,25\",-,no\n";

    static <T> List<T> read(Class<T> type, String text) {
        CsvParserSettings settings = new CsvParserSettings();
        settings.setHeaderExtractionEnabled(true);
        return new CsvRoutines(settings).parseAll(type, new StringReader(text));
    }

    public static void main(String[] args) {
        StringWriter out = new StringWriter();
        switch (args[0]) {
            case "read" -> read(Result.class, RESULTS).forEach(System.out::println);
            case "write" -> new CsvRoutines().writeAll(read(Result.class, RESULTS), Result.class, out);
            case "fixed" -> {
                List<Start> starts = new FixedWidthRoutines().parseAll(Start.class, new StringReader("0017INNER   \n0230OUTER   \n"));
                starts.forEach(start -> start.bib++);
                new FixedWidthRoutines().writeAll(starts, Start.class, out);
            }
            case "custom" -> read(Split.class, "nation,time\n ken ,754\n").forEach(split -> System.out.println(split.country + " " + split.time));
            default -> {
                for (String row : List.of("Cy,many,G,1,-,no", "Cy,1,B,1,-,no", "cy,1,G,1,-,no")) {
                    try {
                        read(Result.class, HEAD + row);
                    } catch (DataProcessingException e) {
                        System.out.println(e.getMessage().lines().findFirst().orElseThrow());
                    }
                }
            }
        }
        System.out.print(out);
    }
}
