package dev.lru.benchmarks;

import dev.lru.benchmarks.Catalogue.Request;
import java.util.Set;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;

/** Calls to the methods of {@link Catalogue}. */
public class AnnotationBenchmark extends AnnotatedCalls {

    private Catalogue catalogue;
    private PlatformTransactionManager transactions;

    @Override
    void lookUpBeans(ConfigurableApplicationContext context) {
        catalogue = context.getBean(Catalogue.class);
        transactions = context.getBean(PlatformTransactionManager.class);
    }

    @Override
    Set<String> asynchronous() {
        return Set.of("future");
    }

    /** Its transaction is not begun. */
    @Override
    Caller newCaller() {
        return new TransactionalCaller();
    }

    @Benchmark
    public Object oneArgument(Caller caller) {
        return catalogue.oneArgument(caller.id());
    }

    @Benchmark
    public Object stringArgument(Caller caller) {
        return catalogue.stringArgument(caller.request().title());
    }

    @Benchmark
    public Object severalArguments(Caller caller) {
        Request request = caller.request();
        return catalogue.severalArguments(request.tenant(), request.id());
    }

    @Benchmark
    public Object namedKey(Caller caller) {
        Request request = caller.request();
        return catalogue.namedKey(request.tenant(), request.id());
    }

    @Benchmark
    public Object propertyPath(Caller caller) {
        return catalogue.propertyPath(caller.request());
    }

    @Benchmark
    public Object concatenatedKey(Caller caller) {
        Request request = caller.request();
        return catalogue.concatenatedKey(request.tenant(), request.id());
    }

    @Benchmark
    public Object condition(Caller caller) {
        return catalogue.condition(caller.id());
    }

    @Benchmark
    public Object unless(Caller caller) {
        return catalogue.unless(caller.id());
    }

    @Benchmark
    public Object sync(Caller caller) {
        return catalogue.sync(caller.id());
    }

    @Benchmark
    public Object optional(Caller caller) {
        return catalogue.optional(caller.id());
    }

    @Benchmark
    public Object future(Caller caller) {
        return catalogue.future(caller.id()).join();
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
        return catalogue.put(caller.id());
    }

    @Benchmark
    public void putThenEvict(Caller caller) {
        Long id = caller.id();
        catalogue.put(id);
        catalogue.evict(id);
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
