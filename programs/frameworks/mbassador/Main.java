package com.acme.house;

import java.lang.annotation.*;
import net.engio.mbassy.bus.MBassador;
import net.engio.mbassy.bus.common.*;
import net.engio.mbassy.bus.error.PublicationError;
import net.engio.mbassy.bus.MessagePublication;
import net.engio.mbassy.dispatch.HandlerInvocation;
import net.engio.mbassy.listener.*;
import net.engio.mbassy.subscription.*;

public class Main {
    interface Event {}
    record Heat(int degrees) implements Event {}
    static class Door implements Event { final String room = "hall"; }
    static class ForcedDoor extends Door {}
    static class Bell implements Event {}

    @Listener(references = References.Strong)
    public static class Panel {
        @Handler(priority = 3) public void any(Event event) { System.out.println("event " + event.getClass().getSimpleName()); }
        @Handler(priority = 2, rejectSubtypes = true) public void door(Door door) { System.out.println("door in the " + door.room); }
        @Handler(priority = 1) @Synchronized private void forced(ForcedDoor door) { System.out.println("alarm"); }
    }

    public static class QuietPanel extends Panel {
        @Override @Handler(enabled = false) public void any(Event event) {}
        @Override public void door(Door door) { System.out.println("quiet door"); }
    }

    public static class Hot implements IMessageFilter<Heat> {
        public boolean accepts(Heat heat, SubscriptionContext context) { return heat.degrees() > 30; }
    }

    @Retention(RetentionPolicy.RUNTIME) @IncludeFilters(@Filter(Hot.class)) public @interface WhenHot {}

    @Listener(references = References.Strong)
    public static class Climate {
        @Handler(priority = 2, filters = @Filter(Hot.class)) void fan(Heat heat) { System.out.println("fan at " + heat); }
        @Handler(priority = 1) @WhenHot void blinds(Heat heat) { System.out.println("blinds down"); }
        @Handler void filtered(FilteredMessage message) { System.out.println("nothing to do for " + message.getMessage()); }
        @Handler void dead(DeadMessage message) { System.out.println("nobody wants " + message.getMessage()); }
    }

    public static class Twice extends HandlerInvocation<Chime, Bell> {
        public Twice(SubscriptionContext context) { super(context); }
        public void invoke(Chime chime, Bell bell, MessagePublication publication) {
            System.out.println("calling " + getContext().getHandler().getMethod().getName());
            chime.ring(bell);
            chime.ring(bell);
        }
    }

    @Listener(references = References.Strong)
    public static class Chime {
        @Handler(invocation = Twice.class) void ring(Bell bell) { System.out.println("ding"); }
        @Handler @Enveloped(messages = {Heat.class, String.class})
        void note(MessageEnvelope envelope) { System.out.println("note " + envelope.<Object>getMessage()); }
    }

    @Listener(references = References.Strong)
    public static class Broken {
        @Handler void fail(Heat heat) { throw new IllegalStateException("sensor is loose"); }
    }

    static void report(PublicationError error) {
        System.out.println(error.getMessage() + " | " + error.getHandler() + " | " + error.getCause().getCause());
    }

    public static void main(String[] args) {
        MBassador<Object> bus = new MBassador<>(Main::report);
        bus.subscribe(switch (args[0]) {
            case "plain" -> new Panel();
            case "filters" -> new Climate();
            case "inherited" -> new QuietPanel();
            case "custom" -> new Chime();
            default -> new Broken();
        });
        for (Object message : new Object[] {new Heat(35), new Heat(18), "post"}) bus.publish(message);
        if (!args[0].equals("filters")) {
            for (Event event : new Event[] {new Door(), new ForcedDoor(), new Bell()}) bus.post(event).now();
        }
        bus.shutdown();
    }
}
