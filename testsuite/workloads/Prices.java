import java.util.Random;
import mx.Mx;

/**
 * Prices a batch of orders again and again, for four seconds. After two, a sale brings three more
 * kinds of discount. With the argument `batched`, each discount prices its orders in a loop of its own.
 */
public class Prices {
    interface Discount {
        int of(int price);
        long sum(int[] prices);
    }

    static class None implements Discount {
        public int of(int price) { return price; }
        public long sum(int[] prices) { long sum = 0; for (int price : prices) sum += of(price); return sum; }
    }

    static class Half implements Discount {
        public int of(int price) { return price >> 1; }
        public long sum(int[] prices) { long sum = 0; for (int price : prices) sum += of(price); return sum; }
    }

    static class Coupon implements Discount {
        public int of(int price) { return price - 5; }
        public long sum(int[] prices) { long sum = 0; for (int price : prices) sum += of(price); return sum; }
    }

    static class Rounded implements Discount {
        public int of(int price) { return price & ~7; }
        public long sum(int[] prices) { long sum = 0; for (int price : prices) sum += of(price); return sum; }
    }

    static final Discount[] KINDS = {new None(), new Half(), new Coupon(), new Rounded()};
    static final int[][] PRICES = new int[KINDS.length][];
    static volatile long revenue;

    static long total(Discount[] discounts, boolean batched) {
        long sum = 0;
        for (int i = 0; i < discounts.length; i++)
            sum += batched ? discounts[i].sum(PRICES[i]) : each(discounts[i], PRICES[i]);
        return sum;
    }

    static long each(Discount discount, int[] prices) {
        long sum = 0;
        for (int price : prices)
            sum += discount.of(price);
        return sum;
    }

    public static void main(String[] arguments) {
        Discount[] usual = {KINDS[0], KINDS[0], KINDS[0], KINDS[0]};
        Random random = new Random(1);
        for (int i = 0; i < PRICES.length; i++) {
            PRICES[i] = new int[50_000];
            for (int j = 0; j < PRICES[i].length; j++)
                PRICES[i][j] = 10 + random.nextInt(1000);
        }
        for (long start = System.nanoTime(), time = 0; time < 4e9; time = System.nanoTime() - start) {
            try (Mx.Span span = Mx.span("batch")) {
                revenue = total(time < 2e9 ? usual : KINDS, arguments.length > 0);
            }
        }
    }
}
