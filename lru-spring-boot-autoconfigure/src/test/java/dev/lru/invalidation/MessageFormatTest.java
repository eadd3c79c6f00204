package dev.lru.invalidation;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

class MessageFormatTest {

    private static final long SEED = 20_240_229;

    private final Random random = new Random(SEED);

    @Test
    void aMessageIsReadAsItWasWritten() {
        for (int round = 0; round < 100; round++) {
            Message message = randomMessage();

            assertThat(MessageFormat.read(MessageFormat.write(message)))
                    .usingRecursiveComparison()
                    .isEqualTo(message);
        }
    }

    @Test
    void aLargeBatchIsCutIntoReadableMessagesThatLoseNothing() {
        List<Eviction> batch = new ArrayList<>();
        batch.add(new Eviction(-1, random.longs(30_000).toArray()));
        for (int cache = 0; cache < 10_000; cache++) {
            batch.add(new Eviction(cache, random.longs(random.nextInt(3)).toArray()));
        }

        List<Eviction> read = new ArrayList<>();
        for (List<Eviction> group : MessageFormat.split(batch)) {
            read.addAll(MessageFormat.read(MessageFormat.write(message(group))).evictions());
        }

        assertThat(flatten(read)).isEqualTo(flatten(batch));
    }

    @Test
    void anotherVersionIsRejected() {
        byte[] bytes = MessageFormat.write(randomMessage());
        bytes[0]++;

        assertThat(MessageFormat.read(withFreshChecksum(bytes))).isNull();
    }

    @Test
    void anOversizedMessageIsRejected() {
        Eviction huge = new Eviction(1, new long[MessageFormat.MAX_BYTES / Long.BYTES]);

        assertThat(MessageFormat.read(MessageFormat.write(message(List.of(huge)))))
                .isNull();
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
                bytes[0] = MessageFormat.VERSION;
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
        List<Eviction> evictions = new ArrayList<>();
        for (int left = random.nextInt(4); left > 0; left--) {
            evictions.add(new Eviction(
                    random.nextLong(), random.longs(random.nextInt(4)).toArray()));
        }
        return message(evictions);
    }

    private Message message(List<Eviction> evictions) {
        long now = random.nextLong();
        return new Message(
                random.nextLong(), random.nextInt(99), now, now - random.nextInt(99), random.nextBoolean(), evictions);
    }

    private static List<String> flatten(List<Eviction> evictions) {
        return evictions.stream()
                .flatMap(each -> (each.isClear() ? LongStream.of(0) : LongStream.of(each.keys()))
                        .mapToObj(key -> each.cache() + "/" + key))
                .toList();
    }
}
