package dev.lru.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReaderFuzzTest {

    private static final int ROUNDS = 4000;
    private static final List<String> PIECES = List.of(
            "\n",
            "\r",
            " ",
            "\"",
            "'",
            "#",
            "=",
            ",",
            "-",
            "0",
            "[",
            "d",
            "\0",
            "9223372036854775807",
            "weight=",
            " load=",
            " load=9223372036854775807ns",
            "\nget ",
            "\nadvance ",
            "\ncapacity ",
            "\nlru-operations 1\n",
            "\u00EF\u00BB\u00BF",
            "\u001F\u008B");

    @Test
    void aDamagedFileGivesAResultOrALineNumberAndNothingElse() throws IOException {
        RandomSequences sequences = new RandomSequences(1, EnumSet.allOf(Feature.class));
        int refused = 0;
        for (int seed = 0; seed < ROUNDS; seed++) {
            Random random = new Random(seed * 7919L);
            String clean = seed % 2 == 0 ? sequences.next(8).toText() : "key\n1\n22\n\"333\"\n1\n";
            byte[] bytes = damage(clean, random).getBytes(ISO_8859_1);
            if (seed % 5 == 0) {
                bytes = Texts.gzip(bytes);
                bytes[random.nextInt(bytes.length)] ^= (byte) random.nextInt(3);
            }
            try {
                ReplayResult result = Texts.replay(bytes, 2, Bounds.NONE);
                assertThat(result.hitRate()).as("seed %d", seed).isBetween(0.0, 1.0);
            } catch (MalformedListException e) {
                refused++;
                assertThat(e.getMessage()).as("seed %d", seed).matches("list, line [1-9][0-9]?: \\P{Cc}{10,300}");
            } catch (RuntimeException e) {
                throw new AssertionError("seed " + seed, e);
            }
        }
        assertThat(refused).as("both outcomes are common").isBetween(ROUNDS / 10, ROUNDS * 9 / 10);
    }

    private static String damage(String clean, Random random) {
        StringBuilder text = new StringBuilder(clean);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int start = random.nextInt(text.length() + 1);
            String piece = random.nextInt(4) == 0
                    ? String.valueOf((char) random.nextInt(256))
                    : PIECES.get(random.nextInt(PIECES.size()));
            text.replace(start, start + random.nextInt(4), piece);
        }
        return text.toString();
    }
}
