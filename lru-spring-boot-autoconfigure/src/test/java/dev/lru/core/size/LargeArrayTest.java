package dev.lru.core.size;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.testing.Jvm;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Fills a heap with values on either side of a collector's limit for packing. They must weigh what the heap holds. */
class LargeArrayTest {

    @ParameterizedTest
    @CsvSource({"Serial, 520", "G1, 500", "G1, 520", "G1, 1030", "Z, 500", "Z, 520"})
    void aLargeArrayWeighsTheRoomThatItTakes(String collector, int kilobytes) throws Exception {
        String output = Jvm.run(
                LargeArrayTest.class,
                "-Xmx128m",
                "-XX:-UseSerialGC",
                "-XX:+Use" + collector + "GC",
                "-Xlog:disable",
                "-Dkilobytes=" + kilobytes);

        assertThat(output.lines().map(Double::valueOf))
                .hasSize(3)
                .allSatisfy(shareOfHeap -> assertThat(shareOfHeap).isBetween(0.8, 1.05));
    }

    public static void main(String[] arguments) {
        int bytes = Integer.getInteger("kilobytes") * 1024;
        fillHeap(() -> new byte[bytes]);
        fillHeap(() -> "a".repeat(bytes));
        fillHeap(() -> Arrays.asList(new Object[bytes / HeapLayout.REFERENCE]));
    }

    private static void fillHeap(Supplier<Object> value) {
        double weight = RetainedSize.of(1, value.get());
        List<Object> values = new ArrayList<>();
        try {
            while (values.size() < 1_000) {
                values.add(value.get());
            }
        } catch (OutOfMemoryError full) {
            weight *= values.size();
            values.clear();
        }
        System.out.println(weight / Runtime.getRuntime().maxMemory());
    }
}
