package dev.lru.invalidation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.invalidation.Eviction.Reach;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

class MessageFormatTest {

    private static final long SEED = 20_240_229;

    private final Random random = new Random(SEED);

    @Test
    void aMessageIsReadAsItWasWritten() {
        for (int round = 0; round < 100; round++) {
            Message message = randomMessage();

            assertThat(MessageFormat.read(MessageFormat.write(message))).isEqualTo(message);
        }
    }

    @Test
    void theLayoutChangesOnlyWithTheFormatsNumber() {
        List<Eviction> evictions = Stream.of(Reach.KEY, Reach.LOADED_KEY, Reach.LABEL, Reach.CACHE, Reach.UNNAMED_KEYS)
                .map(reach -> new Eviction(reach, 1, 2, 4))
                .toList();
        String cacheAndKey = "0000000000000001" + "0000000000000002";

        assertThat(HexFormat.of().formatHex(MessageFormat.write(new Message(7, 3, 100, 90, true, evictions))))
                .matches("0301" + "0000000000000007" + "0000000000000003" + "0000000000000064" + "000000000000005a"
                        + ("00" + cacheAndKey) + ("01" + cacheAndKey + "0000000000000004") + ("02" + cacheAndKey)
                        + ("03" + cacheAndKey) + ("04" + cacheAndKey) + ".{8}");
    }

    @Test
    void anUnknownFormatIsRejected() {
        byte[] bytes = MessageFormat.write(randomMessage());
        bytes[0] = MessageFormat.FORMAT + 1;

        assertThat(MessageFormat.read(withFreshChecksum(bytes))).isNull();
    }

    @Test
    void theFullestMessageIsReadAndALargerOneIsRejected() {
        Eviction longest = new Eviction(Reach.LOADED_KEY, 1, 2, 3);
        Message fullest = message(Collections.nCopies(MessageFormat.MAX_EVICTIONS, longest));
        Message larger = message(Collections.nCopies(MessageFormat.MAX_EVICTIONS + 1, longest));

        assertThat(MessageFormat.read(MessageFormat.write(fullest))).isEqualTo(fullest);
        assertThat(MessageFormat.read(MessageFormat.write(larger))).isNull();
    }

    @Test
    void noDamagedMessageIsAccepted() {
        for (int round = 0; round < 20_000; round++) {
            byte[] whole = MessageFormat.write(randomMessage());
            byte[] damaged = damage(whole);

            assertThat(MessageFormat.read(damaged) != null)
                    .as("seed %d, round %d", SEED, round)
                    .isEqualTo(Arrays.equals(whole, damaged));
        }
    }

    @Test
    void damageBehindAValidChecksumIsRejectedOrReadExactly() {
        int rounds = 20_000;
        int accepted = 0;
        for (int round = 0; round < rounds; round++) {
            byte[] damaged = withFreshChecksum(damage(MessageFormat.write(randomMessage())));

            Message read = MessageFormat.read(damaged);

            if (read != null) {
                accepted++;
                assertThat(MessageFormat.write(read))
                        .as("seed %d, round %d", SEED, round)
                        .isEqualTo(damaged);
            }
        }
        assertThat(accepted).as("both outcomes are exercised").isBetween(rounds / 10, rounds * 9 / 10);
    }

    private byte[] damage(byte[] whole) {
        byte[] bytes = whole.clone();
        int[] awkward = {-1, 0, 1, Integer.MIN_VALUE, Integer.MAX_VALUE, 1 << 29};
        switch (random.nextInt(5)) {
            case 0 -> bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
            case 1 -> bytes = Arrays.copyOf(bytes, random.nextInt(bytes.length));
            case 2 -> bytes = Arrays.copyOf(bytes, bytes.length + 1 + random.nextInt(40));
            case 3 -> ByteBuffer.wrap(bytes).putInt(random.nextInt(bytes.length - 3), awkward[random.nextInt(6)]);
            default -> {
                random.nextBytes(bytes);
                bytes[0] = MessageFormat.FORMAT;
            }
        }
        return bytes;
    }

    private static byte[] withFreshChecksum(byte[] bytes) {
        if (bytes.length >= 4) {
            CRC32C crc = new CRC32C();
            crc.update(bytes, 0, bytes.length - 4);
            ByteBuffer.wrap(bytes).putInt(bytes.length - 4, (int) crc.getValue());
        }
        return bytes;
    }

    private Message randomMessage() {
        return message(
                Stream.generate(this::randomEviction).limit(random.nextInt(4)).toList());
    }

    private Eviction randomEviction() {
        Reach reach = Reach.values()[random.nextInt(Reach.values().length)];
        return new Eviction(
                reach, random.nextLong(), random.nextLong(), reach == Reach.LOADED_KEY ? random.nextLong() : 0);
    }

    private Message message(List<Eviction> batch) {
        long now = random.nextLong();
        return new Message(
                random.nextLong(), random.nextInt(99), now, now - random.nextInt(99), random.nextBoolean(), batch);
    }
}
