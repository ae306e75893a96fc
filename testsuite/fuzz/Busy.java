import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Keeps the interpreter, both compilers and the collector at work, and code being replaced. */
public class Busy {
    static volatile Object sink;

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static void descend(int depth, int round) {
        if (depth > 0) {
            descend(depth - 1, round);
            return;
        }
        List<IntUnaryOperator> steps = new ArrayList<>();
        steps.add(n -> fibonacci(n % 16));
        steps.add(n -> String.format("%d %s", n, sink).length());
        steps.add(n -> new long[4000].clone().length);
        for (int i = 0; i < 300; i++)
            sink = steps.get(i % (1 + round % 3)).applyAsInt(i);
    }

    public static void main(String[] args) {
        new Thread(() -> {
            for (int round = 0; ; round++) {
                descend(round % 2 * 150, round);
                if (round == 3)
                    System.out.println("ready");
            }
        }, "\u0436 worker").start();
    }
}
