package dev.lru.benchmarks.soak;

import dev.lru.benchmarks.soak.Rows.Row;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.springframework.util.Assert;

/** The ways to read a row through the caches. */
enum Read {
    PLAIN(Rows::plain),
    WEIGHTED(Rows::weighted),
    TIMED(Rows::timed),
    FUTURE((rows, id) -> rows.future(id).join()),
    MONO((rows, id) -> rows.mono(id).block()),
    LEARNED(Rows::learned),
    LEASED(Read::leased),
    BULK(Read::oneOfSeveral),
    TAGGED((rows, id) -> rows.page(id / Rows.PAGE_SIZE).get(id % Rows.PAGE_SIZE)),
    LARGE(Rows::large);

    /** For a thread that is held up between making a value and storing it. */
    private static final Duration EXPIRY_SLACK = Duration.ofSeconds(2);

    private final BiFunction<Rows, Integer, Row> call;

    Read(BiFunction<Rows, Integer, Row> call) {
        this.call = call;
    }

    static Read any() {
        return values()[ThreadLocalRandom.current().nextInt(values().length)];
    }

    Row row(Rows rows, int id) {
        return call.apply(rows, id);
    }

    private static Row leased(Rows rows, int id) {
        Instant asked = Instant.now();
        Row row = rows.leased(id);
        Assert.state(asked.isBefore(row.expiry().plus(EXPIRY_SLACK)), () -> "Row " + id + " outlived its lifetime");
        return row;
    }

    /** The others are hot, and in any order, so that calls overlap. */
    private static Row oneOfSeveral(Rows rows, int id) {
        List<Integer> ids = IntStream.concat(ThreadLocalRandom.current().ints(4, 0, 100), IntStream.of(id))
                .distinct()
                .boxed()
                .toList();
        List<Row> found = rows.several(ids);
        Assert.state(found.stream().map(Row::id).toList().equals(ids), "A bulk call gave other rows than were asked");
        return found.get(ids.indexOf(id));
    }
}
