/** Java code that is hard to walk. usage: java Shapes NAME SECONDS */
public class Shapes {
    static volatile long sink;

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static void recursion() {
        sink += fibonacci(18);
    }

    static final Object[] OBJECTS = new Object[300];
    static final String[] STRINGS = new String[300];
    static final long[] LONGS = new long[300];

    static void arraycopy() {
        for (int i = 0; i < 2000; i++) {
            System.arraycopy(LONGS, i & 7, LONGS, 8, 200);
            System.arraycopy(OBJECTS, 0, STRINGS, 0, i & 63);
        }
    }

    interface Shape {
        int corners();
    }

    abstract static class Base implements Shape {
        abstract int sides();
    }

    static class Triangle extends Base {
        public int corners() { return 3; }
        int sides() { return 3; }
    }

    static class Square extends Base {
        public int corners() { return 4; }
        int sides() { return 4; }
    }

    static class Pentagon extends Base {
        public int corners() { return 5; }
        int sides() { return 5; }
    }

    static final Base[] SHAPES = {new Triangle(), new Square(), new Pentagon(), new Square()};
    static final Object[] MIXED = {SHAPES[0], "text", 1, new StringBuilder()};

    static void megamorphic() {
        int sum = 0;
        for (int i = 0; i < 5000; i++) {
            sum += SHAPES[i & 3].sides() + ((Shape) SHAPES[i & 3]).corners();
            sum += MIXED[i & 3] instanceof Comparable ? 1 : MIXED[i & 3] instanceof Shape ? 2 : 0;
        }
        sink += sum;
    }

    static int leftLeaf(int n) { return n * 31 + (int) sink; }
    static int leftMiddle(int n) { return leftLeaf(n) + 1; }
    static int rightLeaf(int n) { return n * 17 + (int) sink; }
    static int rightMiddle(int n) { return rightLeaf(n) + 2; }

    static void alternate() {
        int sum = 0;
        for (int i = 0; i < 5000; i++)
            sum += leftMiddle(i) + rightMiddle(i);
        sink = sum;
    }

    static void repeat(String name, double seconds) {
        for (double end = Workload.seconds() + seconds; Workload.seconds() < end; )
            for (int i = 0; i < 10; i++)
                run(name);
        Workload.awaitRecorder();
    }

    static void descend(int depth, double seconds) {
        if (depth > 0) {
            descend(depth - 1, seconds);
            return;
        }
        // From these samples mx learns that the thread is deep.
        repeat("alternate", 0.05);
        repeat("recursion", seconds);
    }

    static void run(String name) {
        switch (name) {
        case "recursion": recursion(); break;
        case "arraycopy": arraycopy(); break;
        case "megamorphic": megamorphic(); break;
        case "alternate": alternate(); break;
        default: throw new IllegalArgumentException(name);
        }
    }

    public static void main(String[] args) {
        Workload.awaitRecorder();
        if (args[0].equals("deep"))
            descend(3000, Double.parseDouble(args[1]));
        else
            repeat(args[0], Double.parseDouble(args[1]));
    }
}
