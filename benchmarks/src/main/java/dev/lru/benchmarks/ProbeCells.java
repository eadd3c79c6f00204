package dev.lru.benchmarks;

import static dev.lru.benchmarks.Provider.OURS;
import static dev.lru.benchmarks.Provider.WITH_CAFFEINE;
import static dev.lru.benchmarks.Provider.WITH_KEEP_RECENT;
import static dev.lru.benchmarks.Provider.WITH_PEERS;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** Everything that is measured without JMH. */
final class ProbeCells {

    static final String HIT_RATES = "hit-rate";

    private static final String A_CALL = "µs a call";
    private static final String AN_ENTRY = "bytes an entry";

    private final List<Cell> cells = new ArrayList<>();

    private ProbeCells() {}

    static List<Cell> all(List<Path> files, Optional<Path> simulator) {
        ProbeCells all = new ProbeCells();
        files.forEach(file -> all.hitRates("given", Trace.of(file), 300, 1_200, 3_000));
        simulator.ifPresent(all::simulatorTraces);
        all.patterns();
        all.memory();
        all.latencies();
        all.pauses();
        all.tails();
        files.forEach(file -> all.endToEnd(Trace.of(file)));
        return all.cells;
    }

    private void simulatorTraces(Path jar) {
        hitRates("tuned", Trace.in(jar, "web07", "cache2k/web07.trace.xz", Trace.Format.INTS), 300, 3_000);
        hitRates("tuned", Trace.in(jar, "web12", "cache2k/web12.trace.xz", Trace.Format.INTS), 300, 1_200);
        hitRates(
                "tuned",
                Trace.in(jar, "orm-busy", "cache2k/orm-busy.trace.xz", Trace.Format.INTS)
                        .first(1_000_000),
                1_000,
                4_000);
        hitRates("untuned", Trace.in(jar, "orm-night", "cache2k/orm-night.trace.xz", Trace.Format.INTS), 1_000, 4_000);
        for (String name : List.of("recs", "prods")) {
            String entry = "scarab/" + name + ".trace.20160808T073231Z.xz";
            hitRates("untuned", Trace.in(jar, "scarab-" + name, entry, Trace.Format.LONGS), 5_000, 50_000);
        }
        hitRates(
                "untuned", Trace.in(jar, "corda", "corda/trace_vaultservice_large.gz", Trace.Format.LONGS), 512, 4_096);
        hitRates("untuned", Trace.in(jar, "gradle", "gradle/build-cache.xz", Trace.Format.LINES), 1_000, 10_000);
    }

    private void hitRates(String kind, Trace trace, int... capacities) {
        for (int capacity : capacities) {
            add(
                    "%s/%s/%s/%d".formatted(HIT_RATES, kind, trace.name(), capacity),
                    Replay.FIGURES,
                    WITH_KEEP_RECENT,
                    Jvm.STANDARD,
                    (provider, arguments) -> Replay.score(provider, capacity, trace.keys()));
        }
    }

    private void patterns() {
        one("pattern/batch/10k", "% of the hot keys stay", WITH_KEEP_RECENT, Patterns::batch);
        for (int capacity : List.of(8, 20, 50)) {
            one(
                    "pattern/scan/" + capacity,
                    "% of the hot keys stay",
                    WITH_KEEP_RECENT,
                    provider -> Patterns.scan(provider, capacity));
        }
        one("pattern/loop/10k", "% hits", WITH_KEEP_RECENT, Patterns::loop);
        for (int capacity : List.of(10, 100, 2_000)) {
            one(
                    "pattern/shift/" + capacity,
                    "% hits",
                    WITH_KEEP_RECENT,
                    provider -> Patterns.shift(provider, capacity));
        }
        for (boolean sync : List.of(false, true)) {
            one(
                    "crowd/200-callers/" + (sync ? "sync" : "plain"),
                    "loads",
                    WITH_PEERS,
                    provider -> Patterns.loadsOfCrowd(provider, sync));
        }
    }

    private void memory() {
        one("memory/empty/1m", "bytes", WITH_PEERS, Footprint::bytesOfEmptyCache);
        one("memory/empty-in-manager/1m", "bytes", WITH_PEERS, Footprint::bytesOfEmptyManagedCache);
        one("memory/entry/1m", AN_ENTRY, WITH_PEERS, Footprint::bytesPerEntry);
        one("memory/entry-with-history/1m", AN_ENTRY, WITH_KEEP_RECENT, Footprint::bytesPerEntryWithHistory);
        one("memory/tag-of-100/1m", AN_ENTRY, OURS, provider -> Footprint.bytesPerTaggedEntry(100));
        one("memory/own-tag/1m", AN_ENTRY, OURS, provider -> Footprint.bytesPerTaggedEntry(1));
        one("memory/derived-and-its-source/1m", "bytes a pair", OURS, provider -> Footprint.bytesPerDerivedPair());
    }

    private void latencies() {
        one("backlog/put-after-a-million-hits/1m", A_CALL, WITH_PEERS, Latency::microsOfPutAfterMillionHits);
        one("tag/evict-100/1m", A_CALL, OURS, provider -> Latency.microsOfTagEviction());
        endpoint("a-million-entries", 1, "/actuator/lru/c0");
        endpoint("one-key-of-a-million", 1, "/actuator/lru/c0?key=500000");
        endpoint("a-thousand-caches", 1_000, "/actuator/lru");
        add(
                "startup/boot",
                StartUp.FIGURES,
                WITH_CAFFEINE,
                Jvm.FRESH,
                (provider, arguments) -> StartUp.score(provider));
    }

    private void endpoint(String name, int caches, String path) {
        one("endpoint/" + name, "ms a call", OURS, provider -> Latency.millisOfEndpoint(caches, path));
    }

    private void pauses() {
        for (Pauses.Change change : Pauses.Change.values()) {
            // cache2k cannot be given our clock.
            Set<Provider> providers = change == Pauses.Change.EXPIRE
                    ? Set.of(Provider.LRU, Provider.KEEP_RECENT, Provider.CAFFEINE)
                    : WITH_KEEP_RECENT;
            add(
                    "pause/" + change.name().toLowerCase(Locale.ROOT) + "/5m",
                    Pauses.FIGURES,
                    providers,
                    Jvm.LARGE_YOUNG_GENERATION,
                    (provider, arguments) -> Pauses.score(provider, change));
        }
    }

    private void tails() {
        for (boolean virtual : List.of(true, false)) {
            for (boolean annotated : List.of(true, false)) {
                for (boolean working : List.of(false, true)) {
                    Tails tails = new Tails(virtual, annotated, working);
                    add(tails.name(), Tails.FIGURES, WITH_PEERS, virtual ? Jvm.VIRTUAL_THREADS : Jvm.STANDARD, tails);
                }
            }
        }
    }

    private void endToEnd(Trace trace) {
        add(
                "end-to-end/" + trace.name() + "/" + EndToEnd.CAPACITY,
                EndToEnd.FIGURES,
                WITH_KEEP_RECENT,
                Jvm.STANDARD,
                new EndToEnd(trace));
    }

    private void one(String name, String figure, Set<Provider> providers, ToDoubleFunction<Provider> probe) {
        add(
                name,
                List.of(figure),
                providers,
                Jvm.STANDARD,
                (provider, arguments) -> Score.of(probe.applyAsDouble(provider)));
    }

    private void add(String name, List<String> figures, Set<Provider> providers, Jvm jvm, Cell.Measurement probe) {
        cells.add(new Cell(name, figures, providers, jvm, probe));
    }
}
