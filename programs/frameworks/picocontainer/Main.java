package com.acme.bakery;

import java.util.*;
import org.picocontainer.*;
import org.picocontainer.annotations.Inject;
import org.picocontainer.behaviors.*;
import org.picocontainer.injectors.*;
import org.picocontainer.lifecycle.ReflectionLifecycleStrategy;
import org.picocontainer.monitors.NullComponentMonitor;
import org.picocontainer.parameters.*;

public class Main {
    public interface Oven { String bake(String dough); }
    public static class GasOven implements Oven { public String bake(String dough) { return dough + " on gas"; } }
    public static class WoodOven implements Oven { public String bake(String dough) { return dough + " on wood"; } }

    public static class Mixer {
        final int speed;
        public Mixer(int speed) { this.speed = speed; }
    }

    public static class Baker {
        private final Oven oven;
        private final Mixer mixer;
        public Baker(Oven oven) { this(oven, new Mixer(0)); }
        public Baker(Oven oven, Mixer mixer) { this.oven = oven; this.mixer = mixer; }
        String work() { return oven.bake("rye mixed at " + mixer.speed); }
    }

    public static class Shop {
        @Inject private Oven oven;
        String sign;
        @Inject public void open(Till till) { sign = "open with " + till.coins; }
    }

    public static class Till { int coins = 30; }

    public static class Tills extends ProviderAdapter {
        public Till provide(Oven oven) {
            Till till = new Till();
            till.coins = oven.bake("").length();
            return till;
        }
    }

    public static class Cart {
        Oven oven;
        public void setOven(Oven oven) { this.oven = oven; }
    }

    public static class Hall {
        final List<String> loaves = new ArrayList<>();
        public Hall(List<Oven> ovens, Till[] tills) { ovens.forEach(oven -> loaves.add(oven.bake(tills.length + " bun"))); }
    }

    public static class Fridge {
        public void start() { System.out.println("cooling"); }
        public void stop() { System.out.println("thawing"); }
        public void dispose() { System.out.println("scrapped"); }
    }

    public static class Hen { public Hen(Egg egg) {} }
    public static class Egg { public Egg(Hen hen) {} }

    public static void main(String[] args) {
        switch (args[0]) {
            case "constructors" -> System.out.println(new DefaultPicoContainer(new Caching()).addComponent(Oven.class, GasOven.class)
                    .addComponent(Mixer.class, Mixer.class, new ConstantParameter(3)).addComponent(Baker.class).getComponent(Baker.class).work());
            case "members" -> {
                MutablePicoContainer parent = new DefaultPicoContainer().addComponent(WoodOven.class).addAdapter(new Tills());
                Shop shop = new DefaultPicoContainer(new MultiInjection(), parent).addComponent(Shop.class).getComponent(Shop.class);
                Cart cart = new PicoBuilder(parent).withSetterInjection().build().addComponent(Cart.class).getComponent(Cart.class);
                System.out.println(shop.sign + ", " + shop.oven.bake("spelt") + ", " + cart.oven.bake("pie"));
            }
            case "collections" -> System.out.println(new DefaultPicoContainer().addComponent(GasOven.class).addComponent(WoodOven.class)
                    .addComponent(Till.class).addComponent(Hall.class).getComponent(Hall.class).loaves);
            case "lifecycle" -> {
                MutablePicoContainer pico = new DefaultPicoContainer(new Caching().wrap(new ImplementationHiding()),
                        new ReflectionLifecycleStrategy(new NullComponentMonitor()), null);
                pico.addComponent(Fridge.class).addComponent(Oven.class, WoodOven.class).start();
                System.out.println(pico.getComponent(Oven.class).bake("hidden") + " " + pico.getComponentAdapter(Fridge.class));
                pico.stop();
                pico.dispose();
            }
            default -> {
                MutablePicoContainer pico = new DefaultPicoContainer().addComponent(Hen.class).addComponent(Egg.class)
                        .addComponent(GasOven.class).addComponent(WoodOven.class).addComponent(Baker.class);
                for (Class<?> type : List.of(Hen.class, Baker.class)) {
                    try {
                        pico.getComponent(type);
                    } catch (PicoCompositionException e) {
                        System.out.println(e.getClass().getSimpleName() + ": " + e.getMessage());
                    }
                }
            }
        }
    }
}
