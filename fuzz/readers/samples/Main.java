import java.lang.annotation.*;
import java.util.*;
import java.util.function.IntSupplier;

/** Small classes that between them have most attributes and kinds of instruction, and give every pass some work. */
public class Main {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE, ElementType.TYPE_USE, ElementType.PARAMETER})
    @interface Tag {
        Class<?>[] types() default {int.class, Square[].class};
        Color color() default Color.RED;
        Deprecated inner() default @Deprecated;
        long weight() default 1;
    }

    enum Color { RED, GREEN }

    enum Size { SMALL, LARGE }

    sealed interface Shape permits Square, Point {
        int area();

        default String label() { return "area " + area(); }
    }

    record Point(@Tag int x, double y) implements Shape {
        public int area() { return x; }
    }

    abstract static class Base<T extends Comparable<T>> {
        static final long LIMIT = 1L << 40;
        static int made = 3;
        protected List<? super T> seen = new ArrayList<>();

        abstract T pick(T other) throws Exception;
    }

    @Tag(types = Point.class, color = Color.GREEN, weight = 7)
    static final class Square extends Base<String> implements Shape, java.io.Serializable {
        private final int side;

        Square(int side) { this.side = side > 0 ? side : made++; }

        public int area() { return side * side; }

        String pick(@Tag String other) {
            seen.add(other);
            return other.isEmpty() ? null : other + LIMIT;
        }
    }

    static class Counter {
        long total;

        long count(int limit, Size size) {
            for (int i = 0; i < limit; i += 300) {
                switch (i) {
                    case 0, 1, 2 -> total += i << 2;
                    case 900 -> total /= limit;
                    default -> total ^= (long) (i * 1.5f);
                }
            }
            return size == Size.LARGE ? total : -total;
        }
    }

    static class Guarded {
        static Object run(Object lock, int count) {
            try {
                synchronized (lock) {
                    return (@Tag Object) new int[count][2];
                }
            } catch (IllegalStateException | NegativeArraySizeException error) {
                return error.getMessage();
            } finally {
                Base.made--;
            }
        }
    }

    static class Mirror {
        static Object look() throws Exception {
            Class<?> found = Class.forName("Main$Square");
            return found.getAnnotation(Tag.class).color() + "" + found.getGenericSuperclass()
                + Counter.class.getDeclaredField("total").get(new Counter());
        }
    }

    public static void main(String[] args) throws Exception {
        Shape shape = args.length > 0 ? new Point(1, 2) : new Square(args.length);
        IntSupplier area = shape::area;
        Runnable task = new Runnable() {
            public void run() { System.out.println(shape.label() + area.getAsInt() + shape); }
        };
        task.run();
        Base<String> base = new Square(2);
        System.out.println(base.pick("a") + new Counter().count(1000, args.length > 1 ? Size.SMALL : Size.LARGE));
        System.out.println(Guarded.run(args, -1) + " " + Mirror.look());
    }
}
