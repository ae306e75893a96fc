/** Spends its time on one line of a method that gets inlined. usage: java Hot SECONDS */
public class Hot {
    static long step(long s, int i) {
        return (~s / ((s & 63) + i) / i / (i | 1) ^ s) * 31; // HOT
    }

    static long mix(long state) {
        for (int i = 1; i < 20000; i++)
            state = step(state, i);
        return state;
    }

    public static void main(String[] args) {
        long state = 1;
        Workload.awaitRecorder();
        for (double end = Workload.seconds() + Double.parseDouble(args[0]); Workload.seconds() < end; )
            for (int round = 0; round < 20; round++)
                state = mix(state + round);
        Workload.awaitRecorder();
        System.exit(state == 42 ? 1 : 0);
    }
}
