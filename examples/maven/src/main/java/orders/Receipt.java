package orders;

/** The names of these fields are the keys of the program's output. */
final class Receipt {
    final String customer;
    final long totalCents;

    Receipt(Order order) {
        customer = order.customer;
        totalCents = order.lines.stream().mapToLong(line -> line.quantity * line.cents).sum();
    }
}
