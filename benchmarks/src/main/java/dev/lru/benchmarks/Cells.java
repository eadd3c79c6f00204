package dev.lru.benchmarks;

import static dev.lru.benchmarks.KeyType.COMPOSITE;
import static dev.lru.benchmarks.KeyType.LONG;
import static dev.lru.benchmarks.KeyType.STRING;
import static dev.lru.benchmarks.Traffic.CHURN;
import static dev.lru.benchmarks.Traffic.HITS;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * What is measured: a set that covers each shape, size, key type and thread count, since their whole product would take
 * hours. Cells of one capacity stand together, so that they share an application.
 */
final class Cells {

    static final String ANNOTATED_HITS = "hit";
    static final String LIMITS = "limit";

    private static final int START_UPS = 5;

    private static final int SMALL = 100;
    private static final int MEDIUM = 10_000;
    private static final int LARGE = 1_000_000;
    private static final Map<Integer, String> SIZE_LABELS = Map.of(SMALL, "100", MEDIUM, "10k", LARGE, "1m");

    private static final Set<Provider> ALL = Set.of(Provider.LRU, Provider.CAFFEINE, Provider.CACHE2K);
    private static final Set<Provider> WITHOUT_CACHE2K = Set.of(Provider.LRU, Provider.CAFFEINE);
    private static final Set<Provider> WITH_BARE = Set.of(Provider.values());

    private final List<Cell> cells = new ArrayList<>();

    private Cells() {}

    static List<Cell> all(List<Path> traces) {
        Cells all = new Cells();
        all.annotatedHits();
        all.annotatedMissesAndWrites();
        all.springCache();
        all.nativeCache();
        all.limits();
        all.weightAndExpiry();
        all.traces(traces);
        all.memory();
        all.latencies();
        return all.cells;
    }

    private void annotatedHits() {
        for (int threads = 1; threads <= 2; threads++) {
            add(ANNOTATED_HITS, WITH_BARE, annotated("oneArgument", HITS, MEDIUM, threads));
            for (String shape : List.of(
                    "stringArgument",
                    "severalArguments",
                    "namedKey",
                    "propertyPath",
                    "concatenatedKey",
                    "condition",
                    "unless",
                    "sync",
                    "optional",
                    "inTransaction")) {
                add(ANNOTATED_HITS, ALL, annotated(shape, HITS, MEDIUM, threads));
            }
            // cache2k's Spring cache cannot hold futures.
            add(ANNOTATED_HITS, WITHOUT_CACHE2K, annotated("future", HITS, MEDIUM, threads));
        }
        add(ANNOTATED_HITS, ALL, annotated("oneArgument", HITS, MEDIUM, 8));
        add(ANNOTATED_HITS, ALL, annotated("severalArguments", HITS, SMALL, 2));
        add(ANNOTATED_HITS, ALL, annotated("oneArgument", HITS, LARGE, 1));
    }

    private void annotatedMissesAndWrites() {
        add("miss", ALL, annotated("oneArgument", CHURN, MEDIUM, 1));
        add("miss", ALL, annotated("oneArgument", CHURN, MEDIUM, 2));
        add("miss", ALL, annotated("concatenatedKey", CHURN, MEDIUM, 1));
        add("miss", ALL, annotated("sync", CHURN, MEDIUM, 2));
        add("miss", ALL, annotated("neverSeen", CHURN, MEDIUM, 1));
        add("miss", ALL, annotated("put", CHURN, MEDIUM, 2));
        add("miss", ALL, annotated("putThenEvict", CHURN, MEDIUM, 1));
    }

    private void springCache() {
        add("cache", WITH_BARE, hit(LONG, MEDIUM, 1));
        add("cache", ALL, hit(COMPOSITE, MEDIUM, 2));
        add("cache", ALL, hit(STRING, MEDIUM, 8));
        add("cache", ALL, churn(LONG, MEDIUM, 1));
        add("cache", ALL, churn(LONG, MEDIUM, 2));
        add("cache", ALL, churn(STRING, MEDIUM, 8));
        add("cache", ALL, store("put", HITS, LONG, MEDIUM, 1));
        add("cache", ALL, store("put", HITS, STRING, MEDIUM, 2));
        add("cache", ALL, hit(STRING, SMALL, 1));
        add("cache", ALL, churn(COMPOSITE, SMALL, 1));
        add("cache", ALL, hit(STRING, LARGE, 1));
        add("cache", ALL, hit(LONG, LARGE, 2));
        add("cache", ALL, churn(LONG, LARGE, 2));
    }

    private void nativeCache() {
        for (int threads = 1; threads <= 2; threads++) {
            add("native", ALL, hit(LONG, MEDIUM, threads).with("direct", true));
            add("native", ALL, churn(STRING, MEDIUM, threads).with("direct", true));
        }
    }

    /** No cache takes part, so one provider's JVM is enough. */
    private void limits() {
        for (Throughput like :
                List.of(hit(LONG, MEDIUM, 1), hit(LONG, MEDIUM, 2), hit(STRING, LARGE, 1), hit(LONG, LARGE, 2))) {
            for (String method : List.of("map", "mapAndCounter", "mapAndClock")) {
                add(
                        LIMITS,
                        Set.of(Provider.LRU),
                        new Throughput(LimitBenchmark.class, method, like.threads(), like.parameters()));
            }
        }
    }

    private void weightAndExpiry() {
        for (Bound bound : List.of(Bound.WEIGHT, Bound.AFTER_WRITE, Bound.AFTER_ACCESS)) {
            addBounded("bounded", bound, annotated("oneArgument", HITS, MEDIUM, 1));
            addBounded("bounded-cache", bound, hit(LONG, MEDIUM, 2));
            addBounded("bounded-cache", bound, churn(LONG, MEDIUM, 1));
        }
        addBounded("bounded-cache", Bound.ESTIMATED_WEIGHT, churn(LONG, MEDIUM, 1));
    }

    private void traces(List<Path> files) {
        for (Path file : files) {
            Throughput replay = annotated("stringArgument", CHURN, 1_200, 1).with("trace", file);
            cells.add(new Cell("trace/" + file.getFileName() + "/1200/1t", Cell.THROUGHPUT, ALL, 1, replay));
        }
        for (int capacity : List.of(1_200, 300, 3_000)) {
            for (Path file : files) {
                probe(
                        "trace/" + file.getFileName() + "/" + capacity + "/hit-rate",
                        "%",
                        ALL,
                        provider -> Trace.hitPercent(new Application(provider, capacity, Bound.ENTRIES), file));
            }
        }
    }

    private void memory() {
        probe("memory/empty/1m", "bytes", ALL, Footprint::bytesOfEmptyCache);
        probe("memory/empty-in-manager/1m", "bytes", ALL, Footprint::bytesOfEmptyManagedCache);
        probe("memory/entry/1m", "bytes", ALL, Footprint::bytesPerEntry);
    }

    private void latencies() {
        probe("backlog/put-after-a-million-hits/1m", "µs", ALL, Latency::microsOfPutAfterMillionHits);
        endpoint("a-million-entries", 1, "/actuator/lru/c0");
        endpoint("one-key-of-a-million", 1, "/actuator/lru/c0?key=500000");
        endpoint("a-thousand-caches", 1_000, "/actuator/lru");
        startUp("ready", provider -> StartUp.of(provider).millisUntilReady());
        startUp("first-call", provider -> StartUp.of(provider).millisOfFirstCall());
    }

    private void startUp(String name, ToDoubleFunction<Provider> probe) {
        probe("startup/" + name, "ms", WITHOUT_CACHE2K, START_UPS, probe);
    }

    private void endpoint(String name, int caches, String path) {
        probe("endpoint/" + name, "ms", Set.of(Provider.LRU), provider -> Latency.millisOfEndpoint(caches, path));
    }

    private void probe(String name, String unit, Set<Provider> providers, ToDoubleFunction<Provider> probe) {
        probe(name, unit, providers, 1, probe);
    }

    private void probe(String name, String unit, Set<Provider> providers, int jvms, ToDoubleFunction<Provider> probe) {
        cells.add(
                new Cell(name, unit, providers, jvms, (provider, options) -> Score.of(probe.applyAsDouble(provider))));
    }

    private void addBounded(String group, Bound bound, Throughput run) {
        add(group + "/" + label(bound), WITHOUT_CACHE2K, run.with("bound", bound));
    }

    private void add(String prefix, Set<Provider> providers, Throughput run) {
        String keyType = run.parameters().get("keyType") instanceof KeyType type ? "/" + label(type) : "";
        String size = SIZE_LABELS.get(run.parameters().get("capacity"));
        String name = "%s/%s%s/%s/%dt".formatted(prefix, run.method(), keyType, size, run.threads());
        cells.add(new Cell(name, Cell.THROUGHPUT, providers, 1, run));
    }

    private static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static Throughput annotated(String method, Traffic traffic, int capacity, int threads) {
        return new Throughput(
                AnnotationBenchmark.class, method, threads, Map.of("traffic", traffic, "capacity", capacity));
    }

    private static Throughput hit(KeyType keyType, int capacity, int threads) {
        return store("get", HITS, keyType, capacity, threads);
    }

    private static Throughput churn(KeyType keyType, int capacity, int threads) {
        return store("getOrPut", CHURN, keyType, capacity, threads);
    }

    private static Throughput store(String method, Traffic traffic, KeyType keyType, int capacity, int threads) {
        return new Throughput(
                StoreBenchmark.class,
                method,
                threads,
                Map.of("traffic", traffic, "keyType", keyType, "capacity", capacity));
    }
}
