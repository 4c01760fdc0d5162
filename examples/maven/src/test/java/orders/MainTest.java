package orders;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class MainTest {
    @Test
    void addsUpTheLines() {
        String order = """
            {"customer": "Ada", "lines": [{"article": "tea", "quantity": 2, "cents": 350}]}""";
        assertEquals("{\"customer\":\"Ada\",\"totalCents\":700}", Main.receiptFor(order));
    }
}
