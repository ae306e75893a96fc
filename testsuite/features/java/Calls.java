/** Spends its time entering and leaving tiny methods, or on a line that stands for inlined code. */
public class Calls {
    /** What Kotlin's compiler would say if line 12 were inlined from another file at line 10. */
    static final String MAP = "SMAP\nCalling.kt\nKotlin\n*S Kotlin\n*F\n+ 1 Calling.kt\nCalls\n"
        + "+ 2 Other.kt\nOtherKt\n*L\n1#1,10:1\n40#2,3:11\n14#1,20:14\n*S KotlinDebug\n*F\n+ 1 Calling.kt\n"
        + "Calls\n*L\n10#1:11,3\n*E\n";
    static volatile int sink;

    static void inlining() {
        int sum = 0;
        for (int i = 0; i < 1000000; i++)
            sum = sum * 31 + (sum >> 7) + i;
        sink = sum;
    }

    static int tiny(int x) {
        return x + 1;
    }

    public static void main(String[] arguments) {
        Workload.awaitRecorder();
        for (int round = 0; round < 50; round++) {
            int sum = 0;
            inlining();
            for (int i = 0; i < 1000000; i++) sum += tiny(i);
            sink = sum;
        }
    }
}
