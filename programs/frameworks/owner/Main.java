package com.acme.relay;

import java.lang.reflect.Method;
import java.util.*;
import org.aeonbits.owner.*;
import org.aeonbits.owner.Config.*;

public class Main {
    public enum Security { NONE, STARTTLS }

    public static class Address {
        final String user;
        public Address(String text) { user = text.substring(0, text.indexOf('@')); }
    }

    public static class Quota {
        int megabytes;
        public static Quota valueOf(String text) {
            Quota quota = new Quota();
            quota.megabytes = Integer.parseInt(text.replace("M", ""));
            return quota;
        }
    }

    public record Route(String domain, int cost) {}

    public static class Routes implements Converter<Route> {
        public Route convert(Method method, String text) { return new Route(text.split(":")[0], Integer.parseInt(text.split(":")[1])); }
    }

    public static class Dashes implements Tokenizer {
        public String[] tokens(String text) { return text.split("-"); }
    }

    public static class Trim implements Preprocessor {
        public String process(String text) { return text.replace("_", " ").strip(); }
    }

    public interface Queue { String describe(); }
    public static class DiskQueue implements Queue { public String describe() { return "on disk"; } }

    /** Read from the resource that is named after this interface. */
    public interface Server extends Config {
        String host();
        @Key("smtp.port") @DefaultValue("25") int port();
        Security security();
        @DefaultValue("${host} greets %s") String banner(String client);
        default String endpoint() { return host() + ":" + port(); }
    }

    @LoadPolicy(LoadType.MERGE) @Sources({"file:relay.properties", "classpath:com/acme/relay/Main$Server.properties"})
    public interface Delivery extends Server, Accessible, Mutable {
        Address postmaster();
        @DefaultValue("20M") Quota quota();
        @Separator(";") @ConverterClass(Routes.class) List<Route> routes();
        @TokenizerClass(Dashes.class) @DefaultValue("1-5-30") int[] retries();
        @DefaultValue("b@x, a@y") List<Address> copies();
        Class<? extends Queue> queue();
        @PreprocessorClasses(Trim.class) @DefaultValue("_sent_by_relay_") String footer();
        @DisableFeature(DisableableFeature.VARIABLE_EXPANSION) @DefaultValue("${raw}") String pattern();
        @DefaultValue("soon") int timeout();
        @DefaultValue("nobody") Address abuse();
    }

    public static void main(String[] args) throws Exception {
        Delivery delivery = ConfigFactory.create(Delivery.class);
        switch (args[0]) {
            case "plain" -> {
                Server server = ConfigFactory.create(Server.class);
                System.out.println(server.host() + " " + server.port() + " " + server.security() + " " + server.banner("Eve"));
            }
            case "converters" -> System.out.println(delivery.postmaster().user + " " + delivery.quota().megabytes + " " + delivery.routes()
                    + Arrays.toString(delivery.retries()) + delivery.copies().get(1).user);
            case "mutable" -> {
                delivery.addPropertyChangeListener("host", event -> System.out.println(event.getOldValue() + " to " + event.getNewValue()));
                delivery.setProperty("host", "backup");
                System.out.println(delivery.banner("Al") + " " + new TreeSet<>(delivery.propertyNames()));
            }
            case "features" -> {
                System.out.println(delivery.queue().getConstructor().newInstance().describe() + " " + delivery.footer() + delivery.pattern());
                System.out.println(ConfigCache.getOrCreate(Server.class).endpoint());
            }
            default -> {
                for (Runnable read : List.<Runnable>of(delivery::timeout, delivery::abuse)) {
                    try {
                        read.run();
                    } catch (UnsupportedOperationException e) {
                        System.out.println(e.getMessage());
                    }
                }
            }
        }
    }
}
