package dev.lru.benchmarks;

import dev.lru.benchmarks.Catalogue.Request;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** Calls to annotated methods, through their proxy. */
public class AnnotationBenchmark extends CacheState {

    private static final int WARM_UP_ROUNDS = 10;
    private static final int WARM_UP_KEYS = 500;

    /** A file of keys to replay, in place of the generated ones. */
    @Param("")
    public String trace;

    private Catalogue catalogue;
    private PlatformTransactionManager transactions;

    @Setup
    public void start(BenchmarkParams params) {
        ConfigurableApplicationContext context = application().reuse(this::warmEveryShape);
        catalogue = context.getBean(Catalogue.class);
        transactions = context.getBean(PlatformTransactionManager.class);
        keys = trace.isEmpty() ? Keys.zipf(traffic, capacity, Request::of) : Trace.requests(Path.of(trace));
        String name = StringUtils.unqualify(params.getBenchmark());
        Method measured = shapes().stream()
                .filter(shape -> shape.getName().equals(name))
                .findAny()
                .orElseThrow();
        callWithFirstIds(measured, keysToFill());
        catalogue.takeLoaded();
        System.gc();
    }

    @TearDown
    public void checkHits() {
        if (catalogue.takeLoaded() && traffic == Traffic.HITS) {
            throw new IllegalStateException("A call missed in a benchmark of hits");
        }
    }

    /** An application has many cached methods, so the JIT must not see only the measured one. */
    private void warmEveryShape(ConfigurableApplicationContext context) {
        catalogue = context.getBean(Catalogue.class);
        for (int round = 1; round <= WARM_UP_ROUNDS; round++) {
            for (Method shape : shapes()) {
                callWithFirstIds(shape, round * WARM_UP_KEYS);
            }
        }
    }

    private List<Method> shapes() {
        return Arrays.stream(AnnotationBenchmark.class.getMethods())
                .filter(method -> method.isAnnotationPresent(Benchmark.class))
                .filter(method ->
                        provider != Provider.CACHE2K || !method.getName().equals("future"))
                .toList();
    }

    private void callWithFirstIds(Method shape, int count) {
        // The widest kind of caller suits every shape. Its transaction is not begun.
        Caller caller = new TransactionalCaller();
        caller.requests = Keys.first(count, Request::of);
        for (int i = 0; i < count; i++) {
            ReflectionUtils.invokeMethod(shape, this, caller);
        }
    }

    @Benchmark
    public Object oneArgument(Caller caller) {
        return catalogue.oneArgument(caller.next().id());
    }

    @Benchmark
    public Object stringArgument(Caller caller) {
        return catalogue.stringArgument(caller.next().title());
    }

    @Benchmark
    public Object severalArguments(Caller caller) {
        Request request = caller.next();
        return catalogue.severalArguments(request.tenant(), request.id());
    }

    @Benchmark
    public Object namedKey(Caller caller) {
        Request request = caller.next();
        return catalogue.namedKey(request.tenant(), request.id());
    }

    @Benchmark
    public Object propertyPath(Caller caller) {
        return catalogue.propertyPath(caller.next());
    }

    @Benchmark
    public Object concatenatedKey(Caller caller) {
        Request request = caller.next();
        return catalogue.concatenatedKey(request.tenant(), request.id());
    }

    @Benchmark
    public Object condition(Caller caller) {
        return catalogue.condition(caller.next().id());
    }

    @Benchmark
    public Object unless(Caller caller) {
        return catalogue.unless(caller.next().id());
    }

    @Benchmark
    public Object sync(Caller caller) {
        return catalogue.sync(caller.next().id());
    }

    @Benchmark
    public Object optional(Caller caller) {
        return catalogue.optional(caller.next().id());
    }

    @Benchmark
    public Object future(Caller caller) {
        return catalogue.future(caller.next().id()).join();
    }

    @Benchmark
    public Object inTransaction(TransactionalCaller caller) {
        return oneArgument(caller);
    }

    @Benchmark
    public Object neverSeen(Caller caller) {
        return catalogue.oneArgument(caller.unseenId++);
    }

    @Benchmark
    public Object put(Caller caller) {
        return catalogue.put(caller.next().id());
    }

    @Benchmark
    public void putThenEvict(Caller caller) {
        Long id = caller.next().id();
        catalogue.put(id);
        catalogue.evict(id);
    }

    /** One thread's requests. */
    @State(Scope.Thread)
    public static class Caller {

        Keys requests;
        long unseenId = Thread.currentThread().getId() << 40;

        @Setup
        public void start(AnnotationBenchmark benchmark) {
            requests = benchmark.keys.fork();
        }

        Request next() {
            return (Request) requests.next();
        }
    }

    /** A thread that spends each iteration inside one JDBC transaction. */
    public static class TransactionalCaller extends Caller {

        private TransactionStatus transaction;

        @Setup(Level.Iteration)
        public void begin(AnnotationBenchmark benchmark) {
            transaction = benchmark.transactions.getTransaction(null);
        }

        @TearDown(Level.Iteration)
        public void commit(AnnotationBenchmark benchmark) {
            benchmark.transactions.commit(transaction);
        }
    }
}
