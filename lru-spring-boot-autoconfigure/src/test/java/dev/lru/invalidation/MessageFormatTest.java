package dev.lru.invalidation;

import static dev.lru.invalidation.RecordingReplica.callsFor;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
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

            assertThat(MessageFormat.read(MessageFormat.write(message)))
                    .usingRecursiveComparison()
                    .isEqualTo(message);
        }
    }

    @Test
    void aLargeBatchIsCutIntoReadableMessagesThatLoseNothing() {
        List<Eviction> evictions = new ArrayList<>();
        evictions.add(Eviction.of(-1, digests(30_000)));
        evictions.add(new Eviction(-1, digests(30_000), digests(30_000)));
        for (int cache = 0; cache < 10_000; cache++) {
            evictions.add(randomEviction());
        }
        Batch batch = new Batch(evictions, digests(20_000));

        List<Batch> read = MessageFormat.split(batch).stream()
                .map(part ->
                        MessageFormat.read(MessageFormat.write(message(part))).batch())
                .toList();

        assertThat(callsFor(read)).isEqualTo(callsFor(List.of(batch)));
    }

    /** The first release's own encoder wrote these bytes. */
    @Test
    void allButTagsIsInTheFormatOfTheFirstRelease() {
        String header = "0000000000000007" + "0000000000000003" + "0000000000000064" + "000000000000005a";
        String keys = "0000000000000001" + "00000002" + "000000000000000a" + "000000000000000b";

        assertBytes(true, Batch.EMPTY, "0101" + header + "08892190");
        assertBytes(
                false,
                Batch.of(List.of(Eviction.of(1, 10, 11), Eviction.clear(2))),
                "0100" + header + keys + "0000000000000002" + "00000000" + "9d9a0684");
        // To that release this evicts keys 10 and 11 of cache 1, and keys 20 and 21 of a cache 0 that cannot exist.
        assertBytes(
                false,
                Batch.of(List.of(new Eviction(1, new long[] {10, 11}, new long[] {20, 21}))),
                "0100" + header + keys + "0000000000000000" + "00000002" + "0000000000000014" + "0000000000000015"
                        + "ea2a62c7");
    }

    private static void assertBytes(boolean leaving, Batch batch, String hex) {
        Message message = new Message(7, 3, 100, 90, leaving, batch);

        assertThat(HexFormat.of().formatHex(MessageFormat.write(message))).isEqualTo(hex);
        assertThat(MessageFormat.read(HexFormat.of().parseHex(hex)))
                .usingRecursiveComparison()
                .isEqualTo(message);
    }

    @Test
    void onlyTagsTravelInAFormatForWhichTheFirstReleaseClears() {
        Batch both = new Batch(List.of(Eviction.of(1, 10)), new long[] {5});

        assertThat(MessageFormat.split(both))
                .map(part -> (int) MessageFormat.write(message(part))[0])
                .containsExactly(1, 2);
    }

    @Test
    void anUnknownFormatIsRejected() {
        byte[] bytes = MessageFormat.write(randomMessage());
        bytes[0] = 3;

        assertThat(MessageFormat.read(withFreshChecksum(bytes))).isNull();
    }

    @Test
    void valuesThatMatchNoKeysAreRejected() {
        Eviction values = Eviction.of(0, 20);

        for (List<Eviction> sections : List.of(
                List.of(values),
                List.of(Eviction.of(1, 10, 11), values),
                List.of(Eviction.of(1, 10), values, values),
                List.of(Eviction.clear(1), Eviction.clear(0)))) {
            assertThat(MessageFormat.read(MessageFormat.write(message(Batch.of(sections)))))
                    .isNull();
        }
    }

    @Test
    void anOversizedMessageIsRejected() {
        Eviction huge = Eviction.of(1, new long[MessageFormat.MAX_BYTES / Long.BYTES]);

        assertThat(MessageFormat.read(MessageFormat.write(message(Batch.of(List.of(huge))))))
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
                bytes[0] = random.nextBoolean() ? MessageFormat.KEYS : MessageFormat.TAGS;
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
                random.nextInt(4) == 0
                        ? Batch.ofTags(digests(1 + random.nextInt(4)))
                        : Batch.of(Stream.generate(this::randomEviction)
                                .limit(random.nextInt(4))
                                .toList()));
    }

    private Eviction randomEviction() {
        int keys = random.nextInt(4);
        return new Eviction(random.nextLong(), digests(keys), digests(random.nextBoolean() ? keys : 0));
    }

    private long[] digests(int count) {
        return random.longs(count).toArray();
    }

    private Message message(Batch batch) {
        long now = random.nextLong();
        return new Message(
                random.nextLong(), random.nextInt(99), now, now - random.nextInt(99), random.nextBoolean(), batch);
    }
}
