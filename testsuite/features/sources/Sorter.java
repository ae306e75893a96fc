package org.demo;

import java.util.Arrays;
import java.util.Random;

public class Sorter {
    public static void main(String[] arguments) {
        int[] numbers = new Random(1).ints(200000).toArray();
        for (int i = 0; i < 3; i++) {
            Arrays.sort(numbers.clone()); // sorts a copy
            // Waits for mx, which reads the methods' names while the JVM lasts.
            mx.Mx.resume();
        }
    }
}
