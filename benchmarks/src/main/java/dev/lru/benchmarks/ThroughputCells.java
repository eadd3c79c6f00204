package dev.lru.benchmarks;

import static dev.lru.benchmarks.KeyType.COMPOSITE;
import static dev.lru.benchmarks.KeyType.LONG;
import static dev.lru.benchmarks.KeyType.STRING;
import static dev.lru.benchmarks.Provider.OURS;
import static dev.lru.benchmarks.Provider.WITH_CAFFEINE;
import static dev.lru.benchmarks.Provider.WITH_KEEP_RECENT;
import static dev.lru.benchmarks.Provider.WITH_PEERS;
import static dev.lru.benchmarks.Traffic.CHURN;
import static dev.lru.benchmarks.Traffic.HITS;
import static dev.lru.benchmarks.Traffic.MISSES;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The throughputs that are measured: a set that covers each shape, size, key type and thread count, since their whole product would take
 * hours. Cells of one capacity stand together, so that they share an application.
 */
final class ThroughputCells {

    static final String ANNOTATED_HITS = "hit";
    static final String FEATURES = "feature";
    static final String LIMITS = "limit";

    private static final int SMALL = 100;
    private static final int MEDIUM = 10_000;
    private static final int LARGE = 1_000_000;
    private static final Map<Integer, String> SIZE_LABELS = Map.of(SMALL, "100", MEDIUM, "10k", LARGE, "1m");

    private static final Set<Provider> WITH_BARE =
            Set.of(Provider.LRU, Provider.BARE, Provider.CAFFEINE, Provider.CACHE2K);

    private final List<Cell> cells = new ArrayList<>();

    private ThroughputCells() {}

    static List<Cell> all(List<Path> traces) {
        ThroughputCells all = new ThroughputCells();
        all.annotatedHits();
        all.annotatedMissesAndWrites();
        all.shapes();
        all.features();
        all.bulk();
        all.keepRecent();
        all.springCache();
        all.nativeCache();
        all.limits();
        all.weightAndExpiry();
        all.traces(traces);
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
                add(ANNOTATED_HITS, WITH_PEERS, annotated(shape, HITS, MEDIUM, threads));
            }
            // cache2k's Spring cache cannot hold futures.
            add(ANNOTATED_HITS, WITH_CAFFEINE, annotated("future", HITS, MEDIUM, threads));
        }
        add(ANNOTATED_HITS, WITH_PEERS, annotated("oneArgument", HITS, MEDIUM, 8));
        add(ANNOTATED_HITS, WITH_PEERS, annotated("severalArguments", HITS, SMALL, 2));
        add(ANNOTATED_HITS, WITH_PEERS, annotated("oneArgument", HITS, LARGE, 1));
    }

    private void annotatedMissesAndWrites() {
        add("miss", WITH_PEERS, annotated("oneArgument", CHURN, MEDIUM, 1));
        add("miss", WITH_PEERS, annotated("oneArgument", CHURN, MEDIUM, 2));
        add("miss", WITH_PEERS, annotated("severalArguments", CHURN, MEDIUM, 1));
        add("miss", WITH_PEERS, annotated("concatenatedKey", CHURN, MEDIUM, 1));
        add("miss", WITH_PEERS, annotated("sync", CHURN, MEDIUM, 2));
        add("miss", WITH_PEERS, annotated("neverSeen", MISSES, MEDIUM, 1));
        add("miss", WITH_PEERS, annotated("put", MISSES, MEDIUM, 2));
        add("miss", WITH_PEERS, annotated("putThenEvict", MISSES, MEDIUM, 1));
    }

    private void shapes() {
        for (String shape : List.of(
                "twoCaches",
                "object",
                "generic",
                "caching",
                "keyGenerator",
                "beanReference",
                "cacheResolver",
                "mono",
                "flux",
                "repository",
                "interfaceProxy",
                "behindAdvice")) {
            Set<Provider> providers = ShapeBenchmark.ASYNCHRONOUS.contains(shape) ? WITH_CAFFEINE : WITH_PEERS;
            add("shape/hit", providers, oneThread(ShapeBenchmark.class, shape, HITS));
            add("shape/miss", providers, oneThread(ShapeBenchmark.class, shape, CHURN));
        }
        add("shape/miss", WITH_PEERS, oneThread(ShapeBenchmark.class, "inTransaction", MISSES));
        add("shape/miss", WITH_PEERS, oneThread(ShapeBenchmark.class, "evictInTransaction", MISSES));
        add("kotlin/hit", WITH_PEERS, oneThread(SuspendBenchmark.class, "suspend", HITS));
        add("kotlin/miss", WITH_PEERS, oneThread(SuspendBenchmark.class, "suspend", CHURN));
    }

    private void features() {
        for (String method : List.of("plain", "tagged", "derived")) {
            add(FEATURES + "/hit", OURS, oneThread(FeatureBenchmark.class, method, HITS));
            add(FEATURES + "/miss", OURS, oneThread(FeatureBenchmark.class, method, CHURN));
        }
        for (String method : List.of("verifyOff", "verifyUnpicked", "verifyOnePercent")) {
            add(FEATURES + "/hit", OURS, oneThread(VerifyBenchmark.class, method, HITS));
        }
    }

    private void bulk() {
        Throughput getAll = oneThread(BulkBenchmark.class, "getAll", HITS).with("keyType", LONG);
        addNamed("bulk/eachKey/50/10k/1t", WITH_PEERS, getAll.with("annotated", true));
        addNamed("bulk/getAll/50/10k/1t", WITH_PEERS, getAll);
    }

    private void keepRecent() {
        for (int threads = 1; threads <= 2; threads++) {
            add("keep-recent/hit", WITH_KEEP_RECENT, annotated("oneArgument", HITS, MEDIUM, threads));
            add("keep-recent/miss", WITH_KEEP_RECENT, annotated("oneArgument", CHURN, MEDIUM, threads));
        }
        add("keep-recent/hit", WITH_KEEP_RECENT, annotated("oneArgument", HITS, LARGE, 1));
    }

    private void springCache() {
        add("cache", WITH_BARE, hit(LONG, MEDIUM, 1));
        add("cache", WITH_PEERS, hit(COMPOSITE, MEDIUM, 2));
        add("cache", WITH_PEERS, hit(STRING, MEDIUM, 8));
        add("cache", WITH_PEERS, churn(LONG, MEDIUM, 1));
        add("cache", WITH_PEERS, churn(LONG, MEDIUM, 2));
        add("cache", WITH_PEERS, churn(STRING, MEDIUM, 8));
        add("cache", WITH_PEERS, store("put", HITS, LONG, MEDIUM, 1));
        add("cache", WITH_PEERS, store("put", HITS, STRING, MEDIUM, 2));
        add("cache", WITH_PEERS, hit(STRING, SMALL, 1));
        add("cache", WITH_PEERS, churn(COMPOSITE, SMALL, 1));
        add("cache", WITH_PEERS, hit(STRING, LARGE, 1));
        add("cache", WITH_PEERS, hit(LONG, LARGE, 2));
        add("cache", WITH_PEERS, churn(LONG, LARGE, 2));
    }

    private void nativeCache() {
        for (int threads = 1; threads <= 2; threads++) {
            add("native", WITH_PEERS, hit(LONG, MEDIUM, threads).with("direct", true));
            add("native", WITH_PEERS, churn(STRING, MEDIUM, threads).with("direct", true));
        }
    }

    /** No cache takes part, so one provider's JVM is enough. */
    private void limits() {
        for (Throughput like :
                List.of(hit(LONG, MEDIUM, 1), hit(LONG, MEDIUM, 2), hit(STRING, LARGE, 1), hit(LONG, LARGE, 2))) {
            for (String method : List.of("map", "mapAndCounter", "mapAndClock")) {
                add(LIMITS, OURS, new Throughput(LimitBenchmark.class, method, like.threads(), like.parameters()));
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
            addNamed("trace/" + file.getFileName() + "/1200/1t", WITH_KEEP_RECENT, replay);
        }
    }

    private void addBounded(String group, Bound bound, Throughput run) {
        add(group + "/" + label(bound), WITH_CAFFEINE, run.with("bound", bound));
    }

    private void add(String prefix, Set<Provider> providers, Throughput run) {
        String keyType = run.parameters().get("keyType") instanceof KeyType type ? "/" + label(type) : "";
        String size = SIZE_LABELS.get(run.parameters().get("capacity"));
        addNamed("%s/%s%s/%s/%dt".formatted(prefix, run.method(), keyType, size, run.threads()), providers, run);
    }

    private void addNamed(String name, Set<Provider> providers, Throughput run) {
        Jvm jvm = name.startsWith("kotlin/") ? Jvm.KOTLIN : Jvm.STANDARD;
        cells.add(new Cell(name, Throughput.FIGURES, providers, jvm, run));
    }

    private static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static Throughput annotated(String method, Traffic traffic, int capacity, int threads) {
        return new Throughput(
                AnnotationBenchmark.class, method, threads, Map.of("traffic", traffic, "capacity", capacity));
    }

    private static Throughput oneThread(Class<?> type, String method, Traffic traffic) {
        return new Throughput(type, method, 1, Map.of("traffic", traffic, "capacity", MEDIUM));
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
