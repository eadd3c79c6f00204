package dev.lru.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lru.contract.CacheAction.Advance;
import dev.lru.contract.CacheAction.Clear;
import dev.lru.contract.CacheAction.Get;
import dev.lru.contract.CacheAction.Outcome;
import dev.lru.contract.CacheAction.Put;
import dev.lru.contract.CacheAction.Remove;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OperationListTest {

    @Test
    void versionOneStaysReadable() throws Exception {
        Path frozen = Path.of(getClass().getResource("version-1.ops").toURI());

        Sequence read = Texts.sequence(Files.readString(frozen));

        assertThat(read.settings()).isEqualTo(new Bounds(3, 100, 60_000_000_000L, 30_000_000_000L, Bounds.ALL));
        assertThat(read.operations())
                .containsExactly(
                        new Get(1, Outcome.MISS, 1),
                        new Put(1, 7, 40),
                        new Get(1, Outcome.HIT, 40),
                        new Put(2, 0, 1),
                        new Put(-3, 0, 0),
                        new Get(2),
                        new Remove(2),
                        new Get(2, Outcome.MISS, 1),
                        new Advance(29_000_000_000L),
                        new Advance(999_000_000),
                        new Advance(999_000),
                        new Advance(999),
                        new Get(1, Outcome.HIT, 40),
                        new Advance(1),
                        new Get(-3, Outcome.MISS, 1),
                        new Put(Long.MAX_VALUE, 8, 101),
                        new Get(Long.MAX_VALUE, Outcome.MISS, 1),
                        new Clear(),
                        new Get(1, Outcome.MISS, 1),
                        new Advance(Duration.ofHours(2).toNanos()),
                        new Advance(Duration.ofDays(3).toNanos()));
        assertThat(Replay.atMaxWeight(frozen, 100)).isEqualTo(new ReplayResult(8, 3));
        SmallCache.contractFor(SmallCache::new).replay(frozen);
    }

    @Test
    void versionTwoStaysReadable() throws Exception {
        Path frozen = Path.of(getClass().getResource("version-2.ops").toURI());

        Sequence read = Texts.sequence(Files.readString(frozen));

        assertThat(read.settings())
                .isEqualTo(Bounds.ofCapacity(2).withMaxWeight(100).withKeepRecent(1));
        assertThat(read.operations())
                .containsExactly(
                        new Get(1, Outcome.MISS, 1),
                        new Put(1, new ContractValue(7, 40), 3_000_000),
                        new Get(2, Outcome.MISS, 1),
                        new Put(2, new ContractValue(0, 1), 250_000),
                        new Put(3, 0, 1),
                        new Get(1, Outcome.HIT, 40));
    }

    @Test
    void theFirstLoadTimeMakesAListVersionTwo() {
        StringBuilder text = new StringBuilder("Monday\n");
        OperationWriter writer = new OperationWriter(text).put(1, 1, -1).put(2, 1, Long.MIN_VALUE);
        assertThat(text).hasToString("Monday\nlru-operations 1\nput 1\nput 2\n");

        writer.put(7, 30, 3_000_000);

        assertThat(text).hasToString("Monday\nlru-operations 2\nput 1\nput 2\nput 7 weight=30 load=3ms\n");
    }

    @Test
    void aStreamMustBeToldOfLoadTimesAtItsStart() {
        StringWriter stream = new StringWriter();

        OperationWriter.withLoadTimes(stream).put(7, 1, 1500);

        assertThat(stream).hasToString("lru-operations 2\nput 7 load=1500ns\n");
        assertThatIllegalStateException()
                .isThrownBy(() -> new OperationWriter(new StringWriter()).put(7, 1, 0))
                .withMessageContaining("withLoadTimes");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            put 1 load=3    | "3" is not a duration
            put 1 load=-3ms | "-3ms" is not a duration
            put 1 load=     | the duration is missing
            get 1 load=3ms  | "load" does not belong here
            keep-recent 0   | the keep-recent 0 is too small
            keep-recent 10% | the keep-recent "10%" is not a whole number
            """)
    void aBrokenLineOfVersionTwoIsNamedWithItsCause(String line, String cause) {
        assertThatThrownBy(() -> Texts.sequence("lru-operations 2\n" + line)).hasMessageContainingAll("line 2", cause);
    }

    @Test
    void theWriterWritesOneReadableLineForEachCall() {
        StringBuilder text = new StringBuilder();

        new OperationWriter(text)
                .comment("pages")
                .capacity(0)
                .maxWeight(500)
                .expireAfterWrite(Duration.ofMinutes(90))
                .expireAfterAccess(Duration.ofDays(2))
                .miss(1)
                .put(1, 30)
                .hit(1, 30)
                .hit(2, 1)
                .advance(Duration.ofMillis(1500))
                .remove(1)
                .clear()
                .put(2, 0);

        assertThat(text).hasToString("""
                lru-operations 1
                # pages
                capacity 0
                max-weight 500
                expire-after-write 90m
                expire-after-access 2d
                get 1 miss
                put 1 weight=30
                get 1 hit weight=30
                get 2 hit
                advance 1500ms
                remove 1
                clear
                put 2 weight=0
                """);
    }

    @Test
    void boundsThatAreNotSetAreLeftOut() {
        StringBuilder text = new StringBuilder();

        new OperationWriter(text)
                .capacity(Integer.MAX_VALUE)
                .maxWeight(Long.MAX_VALUE)
                .expireAfterWrite(Duration.ofDays(365_000));

        assertThat(text).hasToString("lru-operations 1\n");
    }

    @Test
    void aCommentStaysAComment() throws IOException {
        StringBuilder text = new StringBuilder();

        new OperationWriter(text)
                .comment("a\nclear\rclear\0\uFFFD" + "x".repeat(10_000))
                .comment("")
                .miss(1);

        assertThat(Texts.sequence(text.toString()).operations()).containsExactly(new Get(1, Outcome.MISS, 1));
    }

    @Test
    void theWriterRefusesWhatCouldNotBeReadBack() {
        OperationWriter writer = new OperationWriter(new StringBuilder()).capacity(1);

        assertThatIllegalStateException().isThrownBy(() -> writer.capacity(2)).withMessageContaining("once");
        assertThatIllegalArgumentException().isThrownBy(() -> writer.capacity(-1));
        assertThatIllegalArgumentException().isThrownBy(() -> writer.maxWeight(-1));
        assertThatIllegalArgumentException().isThrownBy(() -> writer.put(1, -1));
        assertThatIllegalArgumentException().isThrownBy(() -> writer.hit(1, -1));
        assertThatIllegalArgumentException().isThrownBy(() -> writer.advance(Duration.ofNanos(-1)));
        assertThatIllegalStateException().isThrownBy(() -> writer.clear().maxWeight(1));
    }

    @Test
    void aFailingOutputIsReported() throws IOException {
        Writer closed = Writer.nullWriter();
        closed.close();

        assertThatThrownBy(() -> new OperationWriter(closed)).isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void whateverIsWrittenReadsBackTheSame() throws IOException {
        RandomSequences random = new RandomSequences(3, EnumSet.allOf(Feature.class));
        for (int i = 0; i < 30; i++) {
            Sequence written = random.next(150);

            assertThat(Texts.sequence(written.toText()))
                    .isEqualTo(new Sequence("list", written.settings(), written.operations()));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFlru-operations 1\r\ncapacity 2\r\nput 1 weight=3\r\nget 1",
                "Monday's traffic\n\nLRU-Operations  1\nCapacity = 2\n\n  PUT\t1  weight = 3 \nget\u00A01\n\n",
                "\"lru-operations 1\",\n\"capacity 2\",\n\"put 1 weight=3\",\n,\n\"get 1\",\n",
                "lru-operations 1 # mine\n#note\ncapacity 2\nput 1 weight 3 # heavy\n#\nget 1\n"
            })
    void aListAsPeopleSaveItReadsLikeACleanOne(String text) throws IOException {
        assertThat(Texts.sequence(text).toText()).isEqualTo("lru-operations 1\ncapacity 2\nput 1 weight=3\nget 1\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fetch 1                      | 2 | "fetch" is neither an operation
            get                          | 2 | the key is missing
            get one                      | 2 | the key "one" is not a whole number
            get 1,234                    | 2 | the key "1,234" is not a whole number
            get 9223372036854775808      | 2 | fits in 64 bits
            get 1 hit miss               | 2 | "miss" does not belong here
            put 1 weight=-1              | 2 | the weight -1 is too small
            put 1 value=                 | 2 | the value is missing
            put 1 load=3ms               | 2 | a load time needs a list that begins with "lru-operations 2"
            keep-recent 3                | 2 | keep-recent needs a list that begins with "lru-operations 2"
            clear 1                      | 2 | "1" does not belong here
            capacity -2                  | 2 | the capacity -2 is too small
            capacity 2147483648          | 2 | the capacity 2147483648 is too large
            max-weight -1                | 2 | the max-weight -1 is too small
            advance 60                   | 2 | "60" is not a duration
            advance 999999d              | 2 | "999999d" is longer than the limit of 292 years
            advance 9999999999999999999ns| 2 | longer than the limit of 292 years
            advance 60000d/advance 60000d| 3 | the clock passes the limit of 292 years
            advance 9223372036854775807ns| 2 | the clock passes the limit of 292 years
            get 1//capacity 2            | 4 | capacity must come before the first operation
            capacity 1/capacity 2        | 3 | capacity is set twice
            get 1/lru-operations 1       | 3 | a second list begins here
            """)
    void aBrokenLineIsNamedWithItsCause(String lines, long lineNumber, String cause) {
        assertThatThrownBy(() -> Texts.sequence("lru-operations 1\n" + lines.replace('/', '\n')))
                .isInstanceOfSatisfying(
                        MalformedListException.class,
                        e -> assertThat(e.lineNumber()).isEqualTo(lineNumber))
                .hasMessageStartingWith("list, line " + lineNumber + ": ")
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"lru-operations 3", "lru-operations", "lru-operations,1"})
    void anUnknownVersionIsRefused(String header) {
        assertThatThrownBy(() -> Texts.sequence(header + "\nget 1\n"))
                .hasMessage("list, line 1: \"%s\" is not a version that this release reads: it reads 1 and 2", header);
    }
}
