package orders;

import java.util.List;

/** Gson creates these objects and fills their fields by name, which only a trace or a rule can tell jarpress. */
final class Order {
    String customer;
    List<Line> lines;

    static final class Line {
        String article;
        int quantity;
        long cents;
    }
}
