package dev.lru.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ValueCodecTest extends RoundTrips {

    private final ValueCodec codec = new ValueCodec(getClass().getClassLoader());

    @Override
    Object thereAndBack(Object value) {
        return codec.decode(codec.encode(value));
    }

    @Override
    Class<? extends RuntimeException> refusal() {
        return UnfitValueException.class;
    }

    @Test
    void aSetThatIsSortedByALambdaIsRefused() {
        assertUnfit(Collections.unmodifiableSet(new TreeSet<>(Comparator.comparing(String::length))), "is a lambda");
    }

    @Test
    void sizeIsLimited() {
        assertThat(roundTrip(new byte[ValueCodec.MAX_BYTES - 100])).hasSize(ValueCodec.MAX_BYTES - 100);
        assertUnfit(new byte[ValueCodec.MAX_BYTES], "more than 8 MB");
        assertUnfit(Collections.nCopies(9, "x".repeat(1 << 20)).stream().toList(), "more than 8 MB");
    }

    @Test
    void everyDamageIsRefused() {
        byte[] bytes = codec.encode(SampleValues.product());

        for (int i = 0; i < bytes.length; i++) {
            byte[] flipped = bytes.clone();
            flipped[i] ^= 1;
            for (byte[] damaged : List.of(flipped, Arrays.copyOf(bytes, i))) {
                assertThatExceptionOfType(UnfitValueException.class).isThrownBy(() -> codec.decode(damaged));
            }
        }
    }

    @Test
    void manyThreadsShareACodecAndItsBytes() {
        List<Object> expected = SampleValues.all();
        byte[] shared = codec.encode(expected);

        assertThat(IntStream.range(0, 100)
                        .parallel()
                        .mapToObj(i -> i % 2 == 0 ? codec.decode(shared) : roundTrip(SampleValues.all())))
                .allMatch(expected::equals);
    }
}
