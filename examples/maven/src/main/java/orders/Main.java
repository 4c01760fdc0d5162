package orders;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads an order from a JSON file and prints its receipt. */
public final class Main {
    public static void main(String[] args) throws IOException {
        System.out.println(receiptFor(Files.readString(Path.of(args[0]))));
    }

    static String receiptFor(String json) {
        Gson gson = new Gson();
        return gson.toJson(new Receipt(gson.fromJson(json, Order.class)));
    }
}
